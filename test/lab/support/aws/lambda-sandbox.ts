import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tool } from '../install';
import type { Json } from '../kube-client';
import { spawnTethered, tempDir } from '../processes';
import { credentialsEnv, DEFAULT_ACCOUNT, DEFAULT_REGION } from './identities';
import { enforceLimits, type Usage } from './lambda-limits';
import type { Invocation } from './lambda-runtime';
import type { Aws } from './start';

const END_MARK = `END ${randomUUID()}\n`;
const LOAD_MS = 60_000;
const RUNTIME = fileURLToPath(new URL('lambda-runtime.ts', import.meta.url));

export interface LambdaFunction {
  /** The bundle. */
  dir: string;
  handler?: string;
  env?: Record<string, string>;
  arn?: string;
  /** The ARN that its calls are recorded under. By default the lab's user. */
  role?: string;
  timeoutSeconds?: number;
  /** For all its processes together. */
  memoryMb?: number;
}

export interface LambdaOutcome {
  result?: Json;
  error?: { errorType: string; errorMessage: string };
  usage?: Usage;
}

const errorFor = (exceeded: Usage['exceeded'], status: number | null, timeoutSeconds: number) =>
  ({
    memory: { errorType: 'Runtime.OutOfMemory', errorMessage: 'Runtime exited with error: signal: killed' },
    time: { errorType: 'Sandbox.Timedout', errorMessage: `Task timed out after ${timeoutSeconds} seconds` },
    exit: { errorType: 'Runtime.ExitError', errorMessage: `Runtime exited with status ${status}` },
  })[exceeded ?? 'exit'];

const textOf = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

export type Sandbox = Awaited<ReturnType<typeof startSandbox>>;

/** A function's runtime on Node.js 24. It sees only its own environment, Lambda's and the lab's AWS variables. */
export async function startSandbox(aws: Aws, fn: LambdaFunction, { throttle = false } = {}) {
  const { handler = 'index.handler', timeoutSeconds = 240, memoryMb = 1024 } = fn;
  const { arn = `arn:aws:lambda:${DEFAULT_REGION}:${DEFAULT_ACCOUNT}:function:lab` } = fn;
  const [, , , region, , , functionName] = arn.split(':');
  const scratch = tempDir();
  const task = join(scratch.path, 'task');
  const context = {
    functionName,
    functionVersion: '$LATEST',
    invokedFunctionArn: arn,
    memoryLimitInMB: String(memoryMb),
    logGroupName: `/aws/lambda/${functionName}`,
    logStreamName: 'lab',
  };
  const env = {
    ...fn.env,
    ...aws.env,
    ...(fn.role && credentialsEnv(aws.credentialsFor(fn.role))),
    AWS_REGION: region,
    AWS_LAMBDA_FUNCTION_NAME: functionName,
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(memoryMb),
    LAMBDA_TASK_ROOT: task,
    TZ: 'UTC',
  };

  // Away from the project, a bundle cannot lean on its node_modules or package.json.
  await cp(fn.dir, task, { recursive: true });
  const heapFlag = `--max-old-space-size=${Math.floor(memoryMb * 0.9)}`;
  const runtime = spawnTethered([await tool('node'), heapFlag, RUNTIME], { cwd: task, env }, 'pipe');
  const closed = once(runtime, 'close');
  const logs = { stdout: '', stderr: '' };
  let onEndMark: () => void = () => undefined;
  runtime.stdin?.on('error', () => undefined);
  runtime.stderr?.setEncoding('utf8').on('data', (text: string) => (logs.stderr += text));
  runtime.stdout?.setEncoding('utf8').on('data', (text: string) => {
    logs.stdout += text;
    if (!logs.stdout.includes(END_MARK)) return;
    logs.stdout = logs.stdout.replace(END_MARK, '');
    onEndMark();
  });

  return {
    async invoke(event: unknown): Promise<LambdaOutcome> {
      const awsRequestId = randomUUID();
      const deadlineFile = join(scratch.path, `${awsRequestId}.deadline`);
      const outcomeFile = join(scratch.path, `${awsRequestId}.json`);
      const invocation: Invocation = {
        ...{ handler, event, timeoutSeconds, deadlineFile, outcomeFile },
        context: { ...context, awsRequestId },
        endMark: END_MARK,
      };
      const loadedBy = Date.now() + LOAD_MS;
      const deadline = () => Number(textOf(deadlineFile)) || loadedBy;
      const endWatch = enforceLimits(runtime.pid ?? NaN, { memoryMb, deadline, throttle });
      runtime.stdin?.write(`${JSON.stringify(invocation)}\n`);
      await Promise.race([closed, new Promise<void>((resolve) => (onEndMark = resolve))]);
      const usage = endWatch();
      const reply = textOf(outcomeFile);
      const outcome = reply ? JSON.parse(reply) : { error: errorFor(usage.exceeded, runtime.exitCode, timeoutSeconds) };
      return { ...outcome, usage };
    },

    /** Gives what it wrote to standard output, and then to standard error. */
    async stop(): Promise<string> {
      runtime.stdin?.end();
      await closed;
      await scratch.remove();
      return logs.stdout + logs.stderr;
    },
  };
}
