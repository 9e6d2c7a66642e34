// Tells what a document is.
import { KINDS, type RawObject, RESOURCE_INPUTS, type ResourceInput, RESOURCES } from '../../inputs';
import { effectiveVersion } from '../../inputs/server-version';
import { groupBy } from '../../model';
import { type Fields, isFields } from './text/document';

const INPUTS_BY_KIND = groupBy(RESOURCE_INPUTS, (input) => RESOURCES[input].kind);

/** The value at a path, in something of any shape. */
export const dig = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (isFields(inner) ? inner[key] : undefined), value);

export const groupOf = (apiVersion: string): string => apiVersion.replace(/\/?[^/]*$/, '');

/** The inputs that a kind feeds. There are none for a kind of the same name in another group, such as Knative's Service. */
export function inputsOfKind(kind: string, apiVersion: unknown): ResourceInput[] {
  const inputs = INPUTS_BY_KIND.get(kind) ?? [];
  if (typeof apiVersion !== 'string') return inputs;
  return inputs.filter((input) => {
    const { group, versions } = RESOURCES[input];
    return group === groupOf(apiVersion) && versions?.includes(apiVersion.replace(/.*\//, '')) !== false;
  });
}

/** In a folder, data that only resembles an object: an item of a list of no known kind, or a chart's `kind: Deployment`. */
export const isOtherData = ({ apiVersion, kind, metadata }: Fields): boolean =>
  apiVersion == null && (kind == null ? metadata != null : metadata == null && INPUTS_BY_KIND.has(kind as string));

/** Whether an API server would take the object's name and namespace. */
export function hasValidNames(fields: Fields): boolean {
  const [name, namespace] = [dig(fields, 'metadata', 'name'), dig(fields, 'metadata', 'namespace')];
  const isValid = (text: unknown, pattern: RegExp): boolean => typeof text !== 'string' || pattern.test(text);
  return isValid(name, /^[\w.:-]*$/) && isValid(namespace, /^[a-z\d-]*$/);
}

/** A custom resource that makes Pods from a template, such as an Argo Rollout or a DeploymentConfig. */
export const isCustomWorkload = (fields: Fields): boolean =>
  isFields(dig(fields, 'spec', 'template', 'metadata', 'labels')) &&
  Array.isArray(dig(fields, 'spec', 'template', 'spec', 'containers'));

/** A custom resource's template for its Pods. An operator's `podMetadata` is one that has no containers. */
export function podTemplateOf(fields: Fields): unknown {
  if (isCustomWorkload(fields)) return dig(fields, 'spec', 'template');
  const labels = dig(fields, 'spec', 'podMetadata', 'labels');
  return isFields(labels) ? { metadata: { labels } } : undefined;
}

/** Kinds whose names end like this configure something that runs already. */
const CONFIGURES =
  /(Monitor|Probe|Rules?|Policy|Secret|SecretStore|Certificate|Issuer|Route|Config|Configuration|Class|Binding|Constraints|Grant|Middleware|Dashboard|Filter|Authentication|Entry|Autoscaler|ScaledObject)$/;

/** A custom resource that an operator may turn into Pods and Services. Kubernetes' own groups have no dot, or end in k8s.io. */
export function mayMakeObjects(kind: string, { apiVersion }: Fields): boolean {
  const group = typeof apiVersion === 'string' ? groupOf(apiVersion) : '';
  return group.includes('.') && !/(^|\.)k8s\.io$/.test(group) && !CONFIGURES.test(kind);
}

/** A Pod that a kubelet runs from a file, or its mirror in the API. */
export function isStaticPod(pod: RawObject, applied: boolean): boolean {
  const { namespace, labels, ownerReferences } = pod.metadata ?? {};
  const asSystemPod = { ...pod, metadata: { ...pod.metadata, namespace: namespace ?? 'kube-system' } };
  if (KINDS.controlPlanePods.project(asSystemPod)) return true;
  if (namespace !== 'kube-system') return false;
  const isMirror = labels?.tier === 'control-plane' || ownerReferences?.[0]?.kind === 'Node';
  return isMirror || (!applied && dig(pod, 'spec', 'hostNetwork') === true);
}

/** Whether an object shows that it has been in a cluster. `maybe` is for what a chart may also write. */
export function wasApplied(kind: string, fields: Fields): 'yes' | 'maybe' | 'no' {
  const has = (...path: string[]): boolean => Boolean(dig(fields, ...path));
  if (['uid', 'resourceVersion', 'creationTimestamp'].some((field) => has('metadata', field))) return 'yes';
  if (kind === 'Node' || kind === 'Event') return 'yes';
  if (kind === 'Pod') return ['phase', 'podIP', 'conditions'].some((field) => has('status', field)) ? 'yes' : 'no';
  if (kind === 'Endpoints' || kind === 'EndpointSlice') return 'maybe';
  const clusterIp =
    dig(fields, 'spec', 'clusterIP') ?? (dig(fields, 'spec', 'clusterIPs') as string[] | undefined)?.[0];
  if (kind !== 'Service' || !clusterIp || clusterIp === 'None') return 'no';
  return dig(fields, 'metadata', 'name') === 'kubernetes' ? 'yes' : 'maybe';
}

/** A workload that no server has stored. A creation time alone may be left over from one that it was copied from. */
export const isDraftWorkload = (fields: Fields): boolean =>
  isFields(dig(fields, 'spec', 'template') ?? dig(fields, 'spec', 'jobTemplate')) &&
  !dig(fields, 'metadata', 'uid') &&
  !dig(fields, 'metadata', 'resourceVersion') &&
  !Object.values(isFields(fields.status) ? fields.status : {}).some((value) => value && !isFields(value));

/** The server's version, from `kubectl version -o json|yaml` or `kubectl get --raw /version`. */
export function versionIn(fields: Fields): string | undefined {
  const { gitVersion, emulationMinor } = isFields(fields.serverVersion) ? fields.serverVersion : fields;
  const isVersion = typeof gitVersion === 'string' && /^v1\.\d+\.\d+/.test(gitVersion);
  return isVersion ? effectiveVersion(gitVersion, emulationMinor) : undefined;
}

/** The configuration in a kubelet's answer to `/configz`. */
export const configzIn = ({ kubeletconfig }: Fields): Fields | undefined =>
  isFields(kubeletconfig) ? kubeletconfig : undefined;

/** The cluster in `aws eks describe-cluster` output, with or without `--query cluster`. */
export const eksDescriptionIn = (fields: Fields): unknown =>
  [fields.cluster, fields].find(
    (cluster) => dig(cluster, 'kubernetesNetworkConfig') ?? dig(cluster, 'resourcesVpcConfig'),
  );
