import { type KubeObject, type Webhook, type WebhookOwner } from '../../inputs';
import { memoize } from '../../model';
import type { Cluster } from '../cluster';
import { firstMatch, LabelIndex } from '../workloads/labels';

const indexOf = memoize((namespaces: readonly KubeObject[]) => new LabelIndex(namespaces, ({ labels }) => labels));

/** It has no rules, or a selector that matches no namespace. */
export function isNeverCalled(
  { about, namespaces }: Cluster<'namespaces'>,
  { called, clusterScoped, namespaceSelector = {} }: Webhook,
): boolean {
  const reachesNothing =
    !clusterScoped &&
    about.origin !== 'manifests' &&
    about.saw('namespaces') &&
    namespaces.length > 0 &&
    !firstMatch(indexOf(namespaces), namespaceSelector);
  return !called || reachesNothing;
}

export const isCrd = ({ kind }: WebhookOwner): boolean => kind === 'CustomResourceDefinition';

export const describeWebhook = (owner: WebhookOwner, { name }: Webhook): string =>
  isCrd(owner) ? 'the conversion webhook' : `the webhook ${name}`;
