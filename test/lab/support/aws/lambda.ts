import { type LambdaFunction, type LambdaOutcome, type Sandbox, startSandbox } from './lambda-sandbox';
import type { Aws } from './start';

export type { LambdaFunction };

const WARM_FOR_MS = 3000;

/** Runs one cold invocation. */
export async function runLambda(
  aws: Aws,
  fn: LambdaFunction,
  event: unknown = {},
  options: { throttle?: boolean } = {},
): Promise<LambdaOutcome & { logs: string }> {
  const sandbox = await startSandbox(aws, fn, options);
  return { ...(await sandbox.invoke(event)), logs: await sandbox.stop() };
}

/** Answers Invoke calls for a function, from a warm runtime if one is free, and gives the function that ends this. */
export function serveLambda(aws: Aws, fn: LambdaFunction & { arn: string }): () => void {
  const [, , , region, account, , name] = fn.arn.split(':');
  const warm: { sandbox: Sandbox; expiry: NodeJS.Timeout }[] = [];

  async function invoke(event: unknown): Promise<LambdaOutcome> {
    const free = warm.pop();
    clearTimeout(free?.expiry);
    const sandbox = free?.sandbox ?? (await startSandbox(aws, fn));
    const outcome = await sandbox.invoke(event);
    // The oldest is the first to expire.
    if (!outcome.error)
      warm.push({ sandbox, expiry: setTimeout(() => void warm.shift()?.sandbox.stop(), WARM_FOR_MS) });
    else await sandbox.stop();
    return outcome;
  }

  return aws.intercept({ service: 'lambda', action: 'Invoke', region }, async (call) => {
    const wanted = decodeURIComponent(call.url.pathname.split('/')[3] ?? '').replace(/:\$LATEST$/, '');
    if (wanted !== fn.arn && !(wanted === name && call.account === account)) return undefined;
    const { result, error } = await invoke(JSON.parse(call.body.toString() || '{}'));
    return { headers: error && { 'x-amz-function-error': 'Unhandled' }, body: JSON.stringify(error ?? result) };
  });
}
