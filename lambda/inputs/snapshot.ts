import type { InputItems, InputName } from '.';
import type { ObjectRef } from '../model';

export type Input<Item> =
  /** `namespaces` is set when only those were collected: the input then says nothing about the others. */
  | { state: 'read'; items: Item[]; namespaces?: string[] }
  /** The cluster has no such thing: an API that it does not serve, a ConfigMap that does not exist. */
  | { state: 'absent' }
  | UnavailableInput;

export interface UnavailableInput {
  state: 'unavailable';
  cause: 'forbidden' | 'not-collected' | 'error';
  /** A clause to follow "<input> could not be read: ". It is the same for every cluster with the same trouble. */
  reason: string;
}

/** An input that is left out was not asked for, and counts as not collected. */
export type Inputs = { [Name in InputName]?: Input<InputItems[Name]> };

/** Raise it with a release that adds fields which a rule cannot do without. */
export const SNAPSHOT_EDITION = 2;

/** The part of one cluster that the rules read. It is plain JSON, and `svcaudit snapshot` saves it as it is. */
export interface Snapshot {
  kind: 'SvcauditSnapshot';
  schemaVersion: 1;
  /** Which fields its items have. The first release's snapshots say nothing, and are of edition 1. */
  edition?: number;
  /** `manifests` are files that were never applied, so they have templates in place of Pods. */
  origin: 'live' | 'files' | 'manifests';
  /** "Now", for grace. For files it is the time of reading. */
  capturedAt: string;
  /** The API server's, such as v1.31.4-eks-2d5f260. */
  version?: string;
  /** The kubeconfig context that reaches the cluster, for printed commands. */
  context?: string;
  /** Set in a saved Snapshot, so that a scan of it shares the live cluster's history. */
  cluster?: { id: string; name: string; account?: string; region?: string };
  /** The annotations that were kept because they may name an owner. */
  ownerKeys?: readonly string[];
  /** Among manifests, the custom resources from which an operator may make Pods and Services. */
  customResources?: readonly ObjectRef[];
  /** Among manifests, a file was set aside, such as a template. It may hold what the others lack. */
  hasUnreadFiles?: boolean;
  /** Set if it was read for the sake of these namespaces, and holds only some of the rest. */
  readFor?: string[];
  inputs: Inputs;
}

export function itemsOf<Name extends InputName>(snapshot: Snapshot, name: Name): InputItems[Name][] {
  const input: Inputs[Name] = snapshot.inputs[name];
  return input?.state === 'read' ? input.items : [];
}

/** Objects to read a second time: an input in some namespaces, or everywhere if none is named. */
export interface Reread {
  input: InputName;
  namespaces?: string[];
}
