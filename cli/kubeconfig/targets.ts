import { createHash } from 'node:crypto';
import { httpsTransport } from '../../lambda/collect/kubernetes/https-transport';
import type { ClusterErrorKind, ClusterIdentity } from '../../lambda/model';
import { InputError, listOf, shellCommand, suggestion, unique } from '../../lambda/model';
import type { Target } from '../../lambda/run/audit-cluster';
import type { Io } from '../io';
import { accessFor } from './access';
import { type Kubeconfig, loadKubeconfig } from './load';
import { chosenNamespace, type NamespaceOptions } from '../kubectl/flags';
import type { LiveOptions } from '../options';

export interface ContextTarget extends Target {
  /** The context's own, which kubectl takes when -n is not given. */
  namespace?: string;
}

const EKS_ARN = /^arn:aws[\w-]*:eks:([\w-]+):(\d{12}):cluster\/([\w-]+)$/;

function chooseContexts({ source, contexts, currentContext }: Kubeconfig, options: LiveOptions): string[] {
  const known = [...contexts.keys()];
  if (known.length === 0) throw new InputError(`${source}: this kubeconfig has no context`);
  if (options.allContexts) return known;
  const chosen = options.context ?? (currentContext === undefined ? [] : [currentContext]);
  if (chosen.length === 0) {
    throw new InputError(`${source}: no context is current; choose among ${listOf(known, 5)} with --context`);
  }
  const unknown = chosen.find((name) => !contexts.has(name));
  if (unknown === undefined) return unique(chosen);
  throw new InputError(`${source}: there is no context "${unknown}"; ${suggestion(unknown, known)}`);
}

function identityOf(config: Kubeconfig, context: string, taken: ReadonlySet<string>): ClusterIdentity {
  const clusterName = config.contexts.get(context)?.cluster ?? '';
  const [arn, region, account, name = context] = EKS_ARN.exec(clusterName) ?? EKS_ARN.exec(context) ?? [];
  if (arn && taken.has(arn)) return { id: `${arn}#${context}`, name: context, account, region };
  if (arn) return { id: arn, name, account, region };
  // Many clusters call their context "default", and a tunnel's port changes. So the id comes from the CA, which is unique and stable.
  const cluster = config.clusters.get(clusterName);
  const mark = cluster?.['certificate-authority-data'] || cluster?.['certificate-authority'] || cluster?.server || '';
  return { id: `${context}#${createHash('sha256').update(mark).digest('hex').slice(0, 8)}`, name };
}

export const roleRemedy = (namespace: string): string =>
  `Check that ${namespace} is the right namespace, which -n chooses, or ask for the Role that "svcaudit access -n ${namespace}" prints.`;

export const namespaceHint = (namespace = 'NAMESPACE'): string =>
  `If your rights are in one namespace, use "svcaudit scan -n ${namespace}".`;

function refusalRemedy(options: LiveOptions & NamespaceOptions, ofContext: string | undefined): string {
  const namespace = chosenNamespace(options);
  const remedy =
    namespace === undefined
      ? `${namespaceHint(ofContext)} For the whole cluster, bind your user to the ClusterRole that "svcaudit access" prints.`
      : roleRemedy(namespace);
  return options.as === undefined ? remedy : `${remedy} --as also needs your own right to impersonate.`;
}

function remedyFor(kind: ClusterErrorKind, context: string, forbidden: string): string {
  const kubectl = (...args: string[]): string => shellCommand('kubectl', '--context', context, ...args);
  const remedies: Record<ClusterErrorKind, string> = {
    unreachable: "Check the server's address in the kubeconfig, and the VPN, tunnel or proxy that leads to it.",
    untrusted: "Fetch the cluster's kubeconfig again, or correct its certificate-authority and tls-server-name.",
    unauthorized: `Sign in again, then check with: ${kubectl('auth', 'whoami')}`,
    forbidden,
    timeout: `Allow more time with --timeout, or check that the cluster answers: ${kubectl('version')}`,
    'too-large': 'Check for a proxy before the API server that drops the "limit" parameter.',
    'bad-response': `Check that the kubeconfig leads to a healthy API server: ${kubectl('get', '--raw', '/readyz')}`,
  };
  return remedies[kind];
}

export function kubeconfigTargets(options: LiveOptions & NamespaceOptions, io: Io): ContextTarget[] {
  const config = loadKubeconfig(options.kubeconfig, io.env);
  const taken = new Set<string>();
  return chooseContexts(config, options).map((context) => {
    // A broken context that was named is bad input. With --all-contexts it only counts as a failed cluster.
    const access = options.allContexts ? undefined : accessFor(config, context, io, options);
    const identity = identityOf(config, context, taken);
    taken.add(identity.id);
    const namespace = config.contexts.get(context)?.namespace || undefined;
    return {
      identity,
      context,
      namespace,
      connect: () => Promise.resolve().then(() => httpsTransport(access ?? accessFor(config, context, io, options))),
      remedy: ({ kind }) => remedyFor(kind, context, refusalRemedy(options, namespace)),
    };
  });
}
