import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { waitFor } from './wait';

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
}

export interface RunResult {
  /** Null if a signal or the timeout ended it. */
  status: number | null;
  stdout: string;
  stderr: string;
}

// No exit handler runs in a process that is killed, but its pipes close. So each child leads a process group of its
// own, beside a watcher that ends the group when descriptor 3 closes.
const TETHER = '(read _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-';

export function spawnTethered(command: string[], { cwd, env }: RunOptions, output: 'pipe' | number) {
  const child = spawn('/bin/sh', ['-c', TETHER, 'sh', ...command], {
    cwd,
    env: env ?? process.env,
    detached: true,
    stdio: ['pipe', output, output, 'pipe'],
  });
  child.once('exit', () => child.stdio[3]?.destroy());
  return child;
}

const read = async (stream: Readable | null) => (stream ? text(stream) : '');

/** Runs a program to its end, whatever its exit status. */
export async function run(file: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  const child = spawnTethered([file, ...args], options, 'pipe');
  const timer = setTimeout(() => child.kill('SIGKILL'), options.timeoutMs ?? 240_000);
  // A program may end without reading its input.
  child.stdin?.on('error', () => undefined).end(options.input);
  try {
    const [stdout, stderr] = await Promise.all([read(child.stdout), read(child.stderr), once(child, 'exit')]);
    return { status: child.exitCode, stdout, stderr };
  } finally {
    clearTimeout(timer);
  }
}

/** Runs a program that must succeed, and gives its standard output. */
export async function output(file: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { status, stdout, stderr } = await run(file, args, options);
  if (status !== 0) throw new Error(`${basename(file)} ${args.join(' ')} ended with ${status}:\n${stderr || stdout}`);
  return stdout;
}

export interface Daemon {
  /** The program's name and arguments. */
  command: string[];
  pid: number;
  hasEnded(): boolean;
  log(): string;
  stop(): Promise<void>;
}

interface DaemonOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** A command that prepares the process and then becomes the server, such as `nsenter`. */
  launcher?: string[];
  isReady: (log: string) => boolean | Promise<boolean>;
}

/** Starts a server that logs to a file in `cwd`, and waits until it is ready. */
export async function startDaemon(file: string, args: string[], options: DaemonOptions): Promise<Daemon> {
  const name = basename(file);
  const logFile = join(options.cwd, `${name}.log`);
  const descriptor = openSync(logFile, 'w');
  const child = spawnTethered([...(options.launcher ?? []), file, ...args], options, descriptor);
  closeSync(descriptor);

  const ended = new AbortController();
  const exit = once(child, 'exit').finally(() => ended.abort());
  const log = () => readFileSync(logFile, 'utf8');
  const stop = async () => {
    child.kill('SIGKILL');
    await exit;
  };

  try {
    await waitFor(`${name} to start`, () => options.isReady(log()), { signal: ended.signal });
  } catch (cause) {
    await stop();
    throw new Error(`${name} did not start. Its log ends:\n${log().split('\n').slice(-25).join('\n')}`, { cause });
  }
  return { command: [name, ...args], pid: Number(child.pid), hasEnded: () => ended.signal.aborted, log, stop };
}

/** A folder that goes when this process ends, however it ends. */
export function tempDir(): { path: string; remove: () => Promise<void> } {
  const path = mkdtempSync(join(tmpdir(), 'svcaudit-lab-'));
  // The pause lets servers that write there die first.
  const janitor = spawn('/bin/sh', ['-c', 'read _; sleep 1; rm -rf "$1"', 'sh', path], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  janitor.unref();
  return {
    path,
    async remove() {
      await rm(path, { recursive: true, force: true });
      janitor.stdin.destroy();
    },
  };
}
