import type { KubeadmConfig, KubeObject, RawObject, ResourceInput } from '../../inputs';
import { KINDS, RESOURCE_INPUTS, RESOURCES } from '../../inputs';
import { messageOf, type ObjectRef, type SourceLocation, unique } from '../../model';
import { conform } from './conform';
import type { ObjectGroup } from './coverage';
import { ItemStore } from './item-store';
import {
  dig,
  inputsOfKind,
  isCustomWorkload,
  isDraftWorkload,
  isStaticPod,
  mayMakeObjects,
  podTemplateOf,
  wasApplied,
} from './kinds';
import { FileProblem } from './problem';
import type { Fields } from './text/document';
import { rangeProblem, serviceKeyProblem } from './typos';

type ObjectLocation = Required<SourceLocation>;

/** Only a running cluster makes objects of these kinds, and nobody copies one into a chart. */
const LIVE_KINDS = ['Pod', 'Node', 'Endpoints', 'EndpointSlice', 'Event'];

const CONFIG_FILE_INPUTS = new Map(RESOURCE_INPUTS.map((input) => [KINDS[input].configFile?.kind, input]));

function refuse(problem: string | undefined, { line }: ObjectLocation): void {
  if (problem) throw new FileProblem(problem, { line });
}

const inNamespace = (raw: RawObject, namespace: string): RawObject => ({
  ...raw,
  metadata: { ...raw.metadata, namespace },
});

/** A kind's further inputs read only kube-system, so an object in another namespace is spared their checks. */
function conformToInputs(kind: string, inputs: ResourceInput[], fields: Fields, { line }: ObjectLocation): Fields {
  const isElsewhere = (dig(fields, 'metadata', 'namespace') || 'kube-system') !== 'kube-system';
  const reading = inputs.filter((input, at) => at === 0 || !isElsewhere || RESOURCES[input].scope !== 'kube-system');
  const wires = unique(reading.map((input) => KINDS[input].wire));
  return wires.reduce((conformed, wire) => conform(kind, wire, conformed, line), fields);
}

function project(
  input: ResourceInput,
  raw: RawObject,
  ownerKeys: readonly string[],
  { line }: ObjectLocation,
): KubeObject | undefined {
  try {
    return KINDS[input].project(raw, ownerKeys);
  } catch (error) {
    throw new FileProblem(messageOf(error), { line });
  }
}

/** Reads a configuration file as the ConfigMap that would hold it. */
function projectConfigFile(
  input: ResourceInput,
  kind: string,
  fields: Fields,
  source: ObjectLocation,
): (KubeObject & Pick<KubeadmConfig, 'serviceSubnet' | 'podSubnet'>) | undefined {
  const { api, configFile } = KINDS[input];
  const configMap = {
    metadata: { name: api.names?.[0], namespace: 'kube-system' },
    data: { [configFile?.key ?? '']: JSON.stringify(fields) },
  };
  try {
    return KINDS[input].project(configMap);
  } catch {
    throw new FileProblem(`this ${kind} has a setting of the wrong type`, { line: source.line });
  }
}

/** Takes in the Kubernetes objects of all the files. */
export class Objects {
  readonly store = new ItemStore();
  /** The signs that the objects gave of having been in a cluster. Static Pods' manifests and configuration give none. */
  readonly signs = new Set<ReturnType<typeof wasApplied>>();
  hasDraftWorkloads = false;
  readonly namespaces = new Set<string>();
  readonly customWorkloads: KubeObject[] = [];
  /** Those from which an operator may make Pods and Services. */
  readonly customResources: ObjectRef[] = [];
  /** Nobody asks for kube-root-ca.crt by name, so it shows that all of kube-system's ConfigMaps were listed. */
  listedSystemConfigMaps = false;
  /** What is left to do for each object that names no namespace. */
  private readonly awaitingNamespace: ((namespace: string) => void)[] = [];

  constructor(private readonly ownerKeys: readonly string[]) {}

  /** Whether the object is of a kind that is kept. */
  add(kind: string, fields: Fields, source: ObjectLocation, group: ObjectGroup): boolean {
    const configInput = CONFIG_FILE_INPUTS.get(kind);
    if (configInput) return this.addConfigFile(configInput, kind, fields, source);
    const inputs = inputsOfKind(kind, fields.apiVersion);
    if (!inputs[0]) return this.addUnknown(kind, fields, source, group);

    const raw: RawObject & Fields = conformToInputs(kind, inputs, fields, source);
    const name = raw.metadata?.name || raw.metadata?.generateName;
    if (!name) throw new FileProblem(`this ${kind} has no metadata.name`, { line: source.line });
    raw.metadata = { ...raw.metadata, name };
    const typo = kind === 'Service' && !raw.metadata.uid && serviceKeyProblem(fields, source.line);
    if (typo) throw typo;
    const applied = wasApplied(kind, raw);
    const isStatic = kind === 'Pod' && isStaticPod(raw, applied === 'yes');
    if (isStatic && applied === 'no') return this.addStaticManifest(raw, source);

    this.signs.add(applied);
    group.hasAppliedObjects ||= applied === 'yes';
    group.hasLiveObjects ||= applied === 'yes' && LIVE_KINDS.includes(kind);
    this.hasDraftWorkloads ||= isDraftWorkload(raw);
    group.size++;
    if (isStatic) group.hasStaticPods = true;
    else for (const input of inputs) group.inputs.add(input);
    if (RESOURCES[inputs[0]].scope === 'cluster') this.keep(inputs, raw, source);
    else {
      this.place(raw, group, (placed, namespace) => {
        group.hasApiService ||= kind === 'Service' && namespace === 'default' && name === 'kubernetes';
        this.listedSystemConfigMaps ||= namespace === 'kube-system' && name === 'kube-root-ca.crt';
        this.keep(inputs, placed, source);
      });
    }
    return true;
  }

  /** A kubelet's answer does not name its Node, so each that differs from the others is kept. */
  addConfigz(fields: Fields, source: ObjectLocation): void {
    const kind = 'KubeletConfiguration';
    const item = projectConfigFile('kubeletConfig', kind, fields, source);
    if (item) this.store.put('kubeletConfig', { ...item, kind, name: 'from configz', source }, 0, JSON.stringify(item));
  }

  /** Objects without a namespace go where the others are, if that is one place, as `helm install -n` would put them. */
  assignNamespaces(given?: string): void {
    const [only = 'default', another] = this.namespaces;
    for (const finish of this.awaitingNamespace.splice(0)) finish(given ?? (another === undefined ? only : 'default'));
  }

  private place(raw: RawObject, group: ObjectGroup, then: (placed: RawObject, namespace: string) => void): void {
    const finish = (namespace: string): void => {
      group.namespaces.add(namespace);
      this.namespaces.add(namespace);
      then(inNamespace(raw, namespace), namespace);
    };
    if (raw.metadata?.namespace) finish(raw.metadata.namespace);
    else this.awaitingNamespace.push(finish);
  }

  private keep(inputs: readonly ResourceInput[], raw: RawObject, source: ObjectLocation): void {
    const { name, namespace, resourceVersion } = raw.metadata ?? {};
    for (const input of inputs) {
      const { scope, names } = RESOURCES[input];
      if ((scope === 'kube-system' && namespace !== scope) || names?.includes(name ?? '') === false) continue;
      const item = project(input, raw, this.ownerKeys, source);
      if (item) this.store.put(input, { ...item, source }, Number(resourceVersion) || 0);
    }
  }

  /** Each control-plane node has a manifest of the same name, and it matters if they differ. */
  private addStaticManifest(raw: RawObject, source: ObjectLocation): true {
    const pod = KINDS.controlPlanePods.project(inNamespace(raw, 'kube-system'), this.ownerKeys);
    if (!pod) return true;
    const { 'service-cluster-ip-range': services, 'cluster-cidr': pods } = pod.flags;
    refuse(rangeProblem({ '--service-cluster-ip-range': services, '--cluster-cidr': pods }), source);
    this.store.put('controlPlanePods', { ...pod, source }, 0, JSON.stringify(pod.flags));
    return true;
  }

  private addConfigFile(input: ResourceInput, kind: string, fields: Fields, source: ObjectLocation): true {
    const item = projectConfigFile(input, kind, fields, source);
    if (!item) return true;
    const isSubnet = item.serviceSubnet === dig(fields, 'networking', 'serviceSubnet');
    const setting = isSubnet ? 'networking.serviceSubnet' : 'service-cluster-ip-range in apiServer.extraArgs';
    refuse(rangeProblem({ [setting]: item.serviceSubnet, 'networking.podSubnet': item.podSubnet }), source);
    this.store.put(input, { ...item, kind, source }, 0);
    return true;
  }

  private addUnknown(kind: string, fields: Fields, source: ObjectLocation, group: ObjectGroup): boolean {
    const applied = wasApplied('', fields) === 'yes';
    const namespace = dig(fields, 'metadata', 'namespace');
    // An object of any kind shows that the command looked in its namespace.
    if (applied && typeof namespace === 'string' && namespace !== '') group.namespaces.add(namespace);
    const name = dig(fields, 'metadata', 'name');
    if (!applied && typeof name === 'string' && mayMakeObjects(kind, fields))
      this.customResources.push({ kind, name, ...(typeof namespace === 'string' && namespace && { namespace }) });
    const template = applied ? undefined : podTemplateOf(fields);
    if (!template) return false;
    this.hasDraftWorkloads = true;
    const spec = { replicas: isCustomWorkload(fields) ? dig(fields, 'spec', 'replicas') : undefined, template };
    const asDeployment = { metadata: fields.metadata, spec };
    this.place(conform(kind, KINDS.deployments.wire, asDeployment, source.line), group, (placed) => {
      const workload = KINDS.deployments.project(placed, this.ownerKeys);
      if (workload) this.customWorkloads.push({ ...workload, kind, source });
    });
    return true;
  }
}
