import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tool } from '../install';
import type { Json } from '../kube-client';
import { run, tempDir } from '../processes';
import { credentialsEnv, DEFAULT_ACCOUNT, DEFAULT_REGION } from './identities';
import { enforceLimits, type Usage } from './lambda-limits';
import type { Invocation } from './lambda-runtime';
import type { Aws } from './start';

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
  /** Standard output, then standard error. */
  logs: string;
  usage?: Usage;
}

const errorFor = (exceeded: Usage['exceeded'], status: number | null, timeoutSeconds: number) =>
  ({
    memory: { errorType: 'Runtime.OutOfMemory', errorMessage: 'Runtime exited with error: signal: killed' },
    time: { errorType: 'Sandbox.Timedout', errorMessage: `Task timed out after ${timeoutSeconds} seconds` },
    exit: { errorType: 'Runtime.ExitError', errorMessage: `Runtime exited with status ${status}` },
  })[exceeded ?? 'exit'];

const textOf = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

/** Runs one cold invocation on Node.js 24. It sees only its own environment, Lambda's and the lab's AWS variables. */
export async function runLambda(
  aws: Aws,
  fn: LambdaFunction,
  event: unknown = {},
  { throttle = false } = {},
): Promise<LambdaOutcome> {
  const { handler = 'index.handler', timeoutSeconds = 240, memoryMb = 1024 } = fn;
  const { arn = `arn:aws:lambda:${DEFAULT_REGION}:${DEFAULT_ACCOUNT}:function:lab` } = fn;
  const [, , , region, , , functionName] = arn.split(':');
  const scratch = tempDir();
  const [task, outcomeFile] = [join(scratch.path, 'task'), join(scratch.path, 'outcome.json')];
  const deadlineFile = join(scratch.path, 'deadline');
  const context = {
    functionName,
    functionVersion: '$LATEST',
    invokedFunctionArn: arn,
    memoryLimitInMB: String(memoryMb),
    awsRequestId: randomUUID(),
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

  try {
    // Away from the project, a bundle cannot lean on its node_modules or package.json.
    await cp(fn.dir, task, { recursive: true });
    const deadline = () => Number(textOf(deadlineFile)) || undefined;
    let endWatch: (() => Usage) | undefined;
    const heapFlag = `--max-old-space-size=${Math.floor(memoryMb * 0.9)}`;
    const { status, stdout, stderr } = await run(await tool('node'), [heapFlag, RUNTIME], {
      cwd: task,
      env,
      input: JSON.stringify({
        handler,
        event,
        context,
        timeoutSeconds,
        deadlineFile,
        outcomeFile,
      } satisfies Invocation),
      timeoutMs: (timeoutSeconds + 60) * 1000,
      onStart: (pid) => (endWatch = enforceLimits(pid, { memoryMb, deadline, throttle })),
    });
    const usage = endWatch?.();
    const reply = textOf(outcomeFile);
    const outcome = reply ? JSON.parse(reply) : { error: errorFor(usage?.exceeded, status, timeoutSeconds) };
    return { ...outcome, logs: stdout + stderr, usage };
  } finally {
    await scratch.remove();
  }
}

/** Answers Invoke calls for a function by running it, and gives the function that ends this. */
export function serveLambda(aws: Aws, fn: LambdaFunction & { arn: string }): () => void {
  const [, , , region, account, , name] = fn.arn.split(':');
  return aws.intercept({ service: 'lambda', action: 'Invoke', region }, async (call) => {
    const wanted = decodeURIComponent(call.url.pathname.split('/')[3] ?? '').replace(/:\$LATEST$/, '');
    if (wanted !== fn.arn && !(wanted === name && call.account === account)) return undefined;
    const { result, error } = await runLambda(aws, fn, JSON.parse(call.body.toString() || '{}'));
    return { headers: error && { 'x-amz-function-error': 'Unhandled' }, body: JSON.stringify(error ?? result) };
  });
}
