// Runs helm and kustomize so that a repository can supply only their input, and never a program or a setting.
import { execFile } from 'node:child_process';
import { constants, existsSync } from 'node:fs';
import { access, mkdtemp, realpath, rm, stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { describeFileError } from '../../model';
import { MB } from '../files/limits';

export const LARGEST_OUTPUT = 64 * MB;
const LONGEST_CAUSE = 400;

/** Its message is a clause that says why a chart or a kustomization was not rendered. */
export class RenderError extends Error {
  override name = 'RenderError';
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The Git checkout that a folder is a part of, or else the folder. A home folder under Git is no checkout. */
function checkoutOf(folder: string): string {
  for (let at = folder; at !== dirname(at) && at !== homedir(); at = dirname(at)) {
    if (existsSync(join(at, '.git'))) return at;
  }
  return folder;
}

const realPathOf = (path: string): Promise<string | undefined> => realpath(path).catch(() => undefined);

const isProgram = (file: string): Promise<boolean> =>
  access(file, constants.X_OK).then(
    async () => (await stat(file)).isFile(),
    () => false,
  );

export class Programs {
  private constructor(
    private readonly path: readonly string[],
    private readonly isTrusted: (path: string) => Promise<boolean>,
    private readonly env: NodeJS.ProcessEnv,
    private readonly timeoutMs: number,
  ) {}

  /** Leaves out what the scanned folders could fill: relative entries of the PATH, and those inside their checkouts. */
  static async outside(scanned: readonly string[], env: NodeJS.ProcessEnv, timeoutMs: number): Promise<Programs> {
    const checkouts = (await Promise.all(scanned.map(realPathOf))).flatMap((real) => (real ? checkoutOf(real) : []));
    const isTrusted = async (path: string): Promise<boolean> => {
      const real = isAbsolute(path) ? await realPathOf(path) : undefined;
      return real !== undefined && !checkouts.some((folder) => isWithin(folder, real) || isWithin(folder, path));
    };
    const path: string[] = [];
    for (const entry of (env.PATH ?? '').split(delimiter)) {
      // npx puts the node_modules/.bin of the current folder and of its parents first.
      if (basename(dirname(entry)) !== 'node_modules' && (await isTrusted(entry))) path.push(entry);
    }
    return new Programs(path, isTrusted, env, timeoutMs);
  }

  async find(name: string): Promise<string | undefined> {
    for (const folder of this.path) {
      const file = join(folder, process.platform === 'win32' ? `${name}.exe` : name);
      if ((await isProgram(file)) && (await this.isTrusted(file))) return file;
    }
    return undefined;
  }

  /** What a program prints. It starts in `scratch`, and gets no credentials, kubeconfig, plugins or Git protocols. */
  output(program: string, args: readonly string[], scratch: string): Promise<Buffer> {
    const { HOME, USERPROFILE, SystemRoot } = this.env;
    const nowhere = join(scratch, 'none');
    const env = {
      HOME,
      USERPROFILE,
      SystemRoot,
      PATH: this.path.join(delimiter),
      KUBECONFIG: nowhere,
      KUBERC: 'off',
      HELM_NO_PLUGINS: '1',
      HELM_PLUGINS: nowhere,
      GIT_ALLOW_PROTOCOL: 'none',
    };
    const limits = { timeout: this.timeoutMs, maxBuffer: LARGEST_OUTPUT, killSignal: 'SIGKILL' } as const;
    const name = basename(program);
    return new Promise((resolve, reject) => {
      const fail = (cause: string): void => reject(new RenderError(cause));
      execFile(program, args, { ...limits, cwd: scratch, env, encoding: 'buffer' }, (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
          fail(`${name} printed more than the limit of ${LARGEST_OUTPUT / MB} MB`);
        else if (error.killed) fail(`${name} did not finish within the time that --timeout allows`);
        else if (typeof error.code === 'string') fail(`${name} could not be started: ${describeFileError(error)}`);
        else
          fail(`${name} failed: ${causeIn(stderr.toString()) || (error.signal ?? `exit status ${error.code ?? ''}`)}`);
      }).stdin?.end();
    });
  }
}

/** kustomize wraps a cause in one clause for each base on the way to it. */
const WRAPPING =
  /accumulation err='.*?'(?=: (recursed|must|couldn't|evalsymlink))|(recursed )?accumulat\w+ (of path '.*?'|\w+)/g;

function causeIn(stderr: string): string {
  const cause = stderr
    .slice(Math.max(0, stderr.search(/^error: /im)))
    .slice(0, 20 * LONGEST_CAUSE)
    .replace(/^error: |\n+Use --debug .*/gi, '')
    .replace(WRAPPING, '')
    .replace(/^[:\s]+/, '')
    .replace(/\s+/g, ' ')
    .trim();
  return cause.length > LONGEST_CAUSE ? `${cause.slice(0, LONGEST_CAUSE)}…` : cause;
}

export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'svcaudit-')));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
