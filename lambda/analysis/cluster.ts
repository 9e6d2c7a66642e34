import type { InputItems, InputName, KubeObject } from '../inputs';
import type { Snapshot } from '../inputs/snapshot';

/** What every rule knows of a cluster, whatever it declared. */
export interface About {
  /** The object of a finding about the cluster as a whole. */
  object: KubeObject;
  origin: Snapshot['origin'];
  now: number;
  context?: string;
  /** The 31 of 1.31, if anything tells it. */
  minor?: number;
  platform?: 'eks' | 'kubeadm' | 'k3s' | 'rke2' | 'openshift';
  /** The range that the user gave, and how. */
  statedRange?: { cidrs: string; by: string };
  hasUnreadFiles?: boolean;
  customResources?: Snapshot['customResources'];
  /** Whether an input is known, in this namespace if one is given. An empty input that is not known proves nothing. */
  saw: (input: InputName, namespace?: string) => boolean;
}

/** A cluster, as far as these inputs show it. One that was not read is empty. */
export type Cluster<Name extends InputName = never> = { readonly about: About } & {
  readonly [Input in Name]: readonly InputItems[Input][];
};
