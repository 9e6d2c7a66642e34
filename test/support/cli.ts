import { Readable, Writable } from 'node:stream';
import { runCli } from '../../cli/program';
import { inProcess } from './isolation';

function recorder(isTTY: boolean) {
  const chunks: Buffer[] = [];
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(chunk);
      done();
    },
  });
  return Object.assign(stream, { isTTY, text: () => Buffer.concat(chunks).toString() });
}

interface CliOptions {
  stdin?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  now?: Date;
  terminal?: boolean;
}

/** Runs the command line in this process. */
export async function svcaudit(args: string[], { stdin = '', env = {}, now, terminal = false }: CliOptions = {}) {
  const [stdout, stderr] = [recorder(terminal), recorder(terminal)];
  const io = {
    stdin: Readable.from([Buffer.from(stdin)]),
    stdout,
    stderr,
    env,
    now: () => now ?? new Date(),
    isolation: () => Promise.resolve(inProcess),
    exitCode: 0 as const,
  };
  const status = await runCli(args, io);
  return { status, stdout: stdout.text(), stderr: stderr.text() };
}
