// The lab's Node.js 24 runs this file as it is, in place of Lambda's runtime. Each line of its input is an invocation.
import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

export interface Invocation {
  handler: string;
  event: unknown;
  context: object;
  timeoutSeconds: number;
  /** Tells the lab when to end the processes, which a timer in here could not do to code that spins. */
  deadlineFile: string;
  outcomeFile: string;
  /** What to print once the outcome is written. */
  endMark: string;
}

const MAX_REPLY_BYTES = 6 * 1024 * 1024;

const failure = (errorType: string, errorMessage: string) => JSON.stringify({ error: { errorType, errorMessage } });

async function outcomeOf({ handler, event, context, timeoutSeconds, deadlineFile }: Invocation): Promise<string> {
  try {
    const [, file = '', name = ''] = /^(.*)\.(.*)$/.exec(handler) ?? [];
    const path = ['.js', '.mjs', '.cjs'].map((extension) => file + extension).find(existsSync) ?? file;
    const module = await import(pathToFileURL(path).href);

    const deadline = Date.now() + timeoutSeconds * 1000;
    writeFileSync(deadlineFile, String(deadline));
    const getRemainingTimeInMillis = () => deadline - Date.now();
    const result = await (module[name] ?? module.default[name])(event, { ...context, getRemainingTimeInMillis });

    const outcome = JSON.stringify({ result: result ?? null });
    if (Buffer.byteLength(outcome) <= MAX_REPLY_BYTES) return outcome;
    return failure('Function.ResponseSizeTooLarge', 'The reply is larger than 6 MB');
  } catch (error) {
    console.error(error);
    return failure((error as Error).name, (error as Error).message);
  }
}

for await (const line of createInterface(process.stdin)) {
  const invocation = JSON.parse(line) as Invocation;
  writeFileSync(invocation.outcomeFile, await outcomeOf(invocation));
  process.stdout.write(invocation.endMark);
}
// Lambda does not wait for open sockets and timers either.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
