import type { About, Cluster } from '../analysis/cluster';
import type { AddressInput } from '../analysis/network/hidden-addresses';
import type { InputName, KubeObject } from '../inputs';
import { type Evidence, type FieldRef, type FixStep, type ObjectRef, type Severity, unique } from '../model';

/** The links of a request's path, as `explain` names them. */
export type LinkName =
  | 'range'
  | 'dns'
  | 'clusterIp'
  | 'proxy'
  | 'selector'
  | 'ports'
  | 'endpoints'
  | 'policy'
  | 'dependents'
  | 'edge'
  | 'variables';

export interface FaultMessage {
  variant: string;
  text: string;
}

/** Names each thing that a rule can say. A finding keeps the name, so that tests and programs need not match its words. */
export const variants = <Texts extends Record<string, (...facts: never[]) => string>>(
  texts: Texts,
): { [Name in keyof Texts]: (...facts: Parameters<Texts[Name]>) => FaultMessage } =>
  Object.fromEntries(
    Object.entries(texts).map(([variant, say]) => [variant, (...facts: never[]) => ({ variant, text: say(...facts) })]),
  ) as never;

export interface Fault {
  object: KubeObject;
  message: FaultMessage;
  evidence: Evidence;
  fix: FixStep[];
  /** The field to change. Among manifests, the finding points at its line. */
  field?: FieldRef;
  /** The other objects that it concerns. `explain` shows it under each Service among them, so list no healthy one. */
  related?: readonly ObjectRef[];
  /** Replaces the rule's default. */
  severity?: Severity;
  /** Tells apart faults of one object that are mended one by one, such as the backends of a route. */
  part?: string;
  /** What makes it the same fault from run to run, where its object's name does not. */
  identity?: string;
  /**
   * What must be equal in another cluster for the fault to have the same cause there: a typo, or why Pods are down, but
   * never a Pod's name, an address or a count. It takes the place of the message's variant, which is the default.
   */
  signature?: readonly (string | number | boolean | undefined)[];
  /** When it began. Only a fault that may mend itself has this, and so can be held back by grace. */
  since?: number;
  /** It would be a fault with Nodes too, though its rule is `quietWhileAsleep`. */
  evenAsleep?: boolean;
  /** Inputs that might clear it. It is not raised if one was refused, or if the files are known to leave one out. */
  unless?: readonly InputName[];
  /** Inputs that show it, of those that its rule only consults. A run that lacks one cannot resolve it. */
  shownBy?: readonly InputName[];
  /** The namespaces whose objects it rests on, if not just its object's. */
  namespaces?: string[];
  /** It rests on the Pods of other namespaces, so a later scan of only its own cannot resolve it. */
  reachesBeyond?: boolean;
  /** What shows it, such as Pod UIDs. A second reading confirms it only if one of these is still there. */
  witnesses?: string[];
  /** Findings that would explain it, best first. */
  causes?: Cause[];
}

export type Cause =
  /** A finding of that rule: on this object, or else on any. */
  | { rule: string; object?: ObjectRef }
  /** A finding on that Service, by any rule that `explainsOutage`. */
  | { outageOf: { namespace?: string; name: string } };

/** A check's word that it could not judge the cluster, or a part of it. */
export type Skip = (
  | { skip: string }
  /** The engine says why these inputs are not all there. If they are, this is no skip. */
  | {
      lacks: readonly InputName[];
      /** A clause to follow "to", such as "tell what Nodes are told about DNS". */
      to?: string;
      /** Most clusters have none of these, so files without them lack nothing. Only a refusal counts. */
      onlyIfRefused?: true;
    }
) & {
  /** What it could not see would only add faults, so findings that do not rest on that can still be resolved. */
  onlyAdds?: true;
  /** Set if the rest of the cluster was judged. */
  namespace?: string;
};

export interface Rule<Name extends InputName = InputName, Id extends string = string> {
  /** It is public, and is never renamed or given to another rule. */
  id: Id;
  severity: Severity;
  summary: string;
  /** Where `explain` shows its findings. */
  link: LinkName;
  /** Its finding on a Service can be why a webhook, a route or a client gets no answer from it. */
  explainsOutage?: boolean;
  /** Without one of these the rule is skipped. */
  needs: readonly Name[];
  /** Inputs that it judges one by one. It runs on those that were read. */
  judges?: readonly Name[];
  /** Inputs that it can do without, and that are empty if they were not read. They may be what shows a fault. */
  uses?: readonly Name[];
  /** Like `uses`, but these only clear a fault or add to its story. No finding rests on them. */
  consults?: readonly Name[];
  /** It reads fields that snapshots of an earlier edition lack, and is skipped on those. */
  needsEdition?: number;
  /** Inputs that change while a cluster is read. With the fault's own object, they are read again before it is believed. */
  confirm?: readonly NoInfer<Name>[];
  /** Inputs whose addresses it compares. It is skipped on files that hide them. */
  addressesOf?: readonly Extract<NoInfer<Name>, AddressInput>[];
  /** A cluster that is scaled to no Nodes would show its faults, so there they are held back. */
  quietWhileAsleep?: true;
  /** It judges Pods by their status, so it is skipped in a namespace whose Pods a backup holds without one. */
  readsPodStatus?: true;
  /** Its faults are also what a busy controller looks like, so they must outlast a further reading. */
  awaitsController?: true;
  /** Its fault is inferred from others, and stands only if it explains this many findings. */
  leastConsequences?: number;
  /** It can judge manifests that were never applied, with templates standing in for Pods. */
  onManifests?: true;
  /** Whether it has anything to say of such a cluster. A rule that does not apply is not skipped. */
  applies?: (about: About) => boolean;
  check: (cluster: Cluster<NoInfer<Name>>) => Iterable<Fault | Skip>;
}

/** Types the check's argument from the declared inputs, so that it can read no other. */
export const defineRule = <Name extends InputName, const Id extends string>(
  rule: Rule<Name, Id>,
): Rule<InputName, Id> => rule;

export const inputsOf = ({
  needs,
  judges = [],
  uses = [],
  consults = [],
  quietWhileAsleep,
}: Pick<Rule, 'needs' | 'judges' | 'uses' | 'consults' | 'quietWhileAsleep'>): InputName[] =>
  unique([...needs, ...judges, ...uses, ...consults, ...(quietWhileAsleep ? (['nodes', 'pods'] as const) : [])]);
