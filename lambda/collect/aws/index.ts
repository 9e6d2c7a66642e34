// Runs the readers that AWS inputs declare.
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { awsCalls, type ListItems } from '../../aws/calls';
import type { AwsClientConfig } from '../../aws/client';
import { awsCause, troubleOf } from '../../aws/errors';
import { allItems, CALLS_AT_ONCE } from '../../aws/paging';
import { INPUT_NAMES, INPUTS, isResourceInput } from '../../inputs';
import { AWS_INPUTS, type AwsInputName } from '../../inputs/aws';
import type { AwsInput } from '../../inputs/aws/define';
import type { EksCluster } from '../../inputs/aws/eks-description';
import type { Declaration } from '../../inputs/declaration';
import type { Input, Inputs, UnavailableInput } from '../../inputs/snapshot';

// AWS's own words for a refusal name the caller, and the reason must be the same in every account.
const unavailable = (action: string, error: unknown): UnavailableInput =>
  troubleOf(error) === 'refused'
    ? { state: 'unavailable', cause: 'forbidden', reason: `AWS refused ${action}` }
    : { state: 'unavailable', cause: 'error', reason: awsCause(action, error).replace(/^The /, 'the ') };

/** Never throws: a call that fails makes its own input unavailable. `known` holds inputs that were read before. */
export async function readAwsInputs(
  config: AwsClientConfig,
  cluster: EksCluster,
  names: readonly AwsInputName[],
  signal: AbortSignal,
  known: Inputs = {},
): Promise<Inputs> {
  // Each request in flight listens, and Node warns of a leak at eleven.
  setMaxListeners(0, signal);
  const calls = awsCalls(config, signal);
  const hasObjects = Object.keys(known).some(isResourceInput);
  const started: Partial<Record<AwsInputName, Promise<Input<unknown>>>> = {};
  const readOnce = (name: AwsInputName): Promise<Input<unknown>> => (started[name] ??= read(AWS_INPUTS[name]));

  async function itemsOf(dependency: Declaration): Promise<unknown[]> {
    const beside = names.find((name) => INPUTS[name] === dependency);
    const before = INPUT_NAMES.find((name) => INPUTS[name] === dependency);
    const input = beside ? await readOnce(beside) : before && known[before];
    return input?.state === 'read' ? input.items : [];
  }

  async function read(input: AwsInput): Promise<Input<unknown>> {
    if (input.scope === 'vpc' && !cluster.vpcId) return { state: 'absent' };
    const earlier: Record<string, unknown[]> = {};
    for (const [key, dependency] of Object.entries(input.after ?? {})) earlier[key] = await itemsOf(dependency);
    const limit = pLimit(CALLS_AT_ONCE);
    let failedAction = Object.keys(input.rights).join(' or ');
    const list: ListItems = (action, request, itemsOfPage) =>
      limit(() => allItems(calls[action](request as never) as AsyncIterable<never>, itemsOfPage, signal)).catch(
        (error: unknown) => {
          failedAction = action;
          throw error;
        },
      );
    const context = { list, cluster, vpcId: cluster.vpcId };
    return ((hasObjects ? undefined : input.tryRights?.(context)) ?? input.read(context, earlier)).then(
      (items) => ({ state: 'read', items }),
      (error: unknown) => unavailable(failedAction, error),
    );
  }

  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await readOnce(name)] as const)));
}
