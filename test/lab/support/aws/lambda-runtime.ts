// The lab's Node.js 24 runs this file as it is, in place of Lambda's runtime. It reads one invocation from its input.
import { existsSync, writeFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';

export interface Invocation {
  handler: string;
  event: unknown;
  context: object;
  timeoutSeconds: number;
  /** Tells the lab when to end the processes, which a timer in here could not do to code that spins. */
  deadlineFile: string;
  outcomeFile: string;
}

const MAX_REPLY_BYTES = 6 * 1024 * 1024;
const { handler, event, context, timeoutSeconds, deadlineFile, outcomeFile } = (await json(
  process.stdin,
)) as Invocation;

function finish(outcome: string) {
  writeFileSync(outcomeFile, outcome);
  // Lambda does not wait for open sockets and timers either.
  process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}

const fail = (errorType: string, errorMessage: string) =>
  finish(JSON.stringify({ error: { errorType, errorMessage } }));

try {
  const [, file = '', name = ''] = /^(.*)\.(.*)$/.exec(handler) ?? [];
  const path = ['.js', '.mjs', '.cjs'].map((extension) => file + extension).find(existsSync) ?? file;
  const module = await import(pathToFileURL(path).href);

  const deadline = Date.now() + timeoutSeconds * 1000;
  writeFileSync(deadlineFile, String(deadline));
  // A handler that waits for nothing at all still takes its whole time.
  setInterval(() => undefined, timeoutSeconds * 1000);
  const getRemainingTimeInMillis = () => deadline - Date.now();
  const result = await (module[name] ?? module.default[name])(event, { ...context, getRemainingTimeInMillis });

  const outcome = JSON.stringify({ result: result ?? null });
  if (Buffer.byteLength(outcome) <= MAX_REPLY_BYTES) finish(outcome);
  else fail('Function.ResponseSizeTooLarge', 'The reply is larger than 6 MB');
} catch (error) {
  console.error(error);
  fail((error as Error).name, (error as Error).message);
}
