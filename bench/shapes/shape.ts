// A shape is a cluster of any size in which one rule fires on everything. These are the parts that shapes are made of.
import { application, APPLICATION_FAULTS, RANGE } from '../../test/support/generated/faults';
import {
  dnsService,
  type Json,
  kubernetesService,
  listing,
  node,
  object,
  pod,
  service,
  serviceCidr,
  slice,
} from '../../test/support/objects';
import type { Scene } from '../../test/support/rules';

export interface Shape {
  /** `size` is the number of Services, or of whatever the rule judges. */
  objects: (size: number) => Json[];
  /** How many findings its rule must have at least. Without it, `size`. */
  findings?: (size: number) => number;
  version?: string;
  /** The inputs that no API server gives. Such a shape is scanned as a saved snapshot. */
  saved?: (size: number) => Scene;
  /** The objects of each of four siblings, which are scanned with it. */
  siblings?: (size: number) => Json[];
}

export const VERSION = 'v1.34.1';

/** For a rule that tells of the whole cluster in one finding. */
export const once = () => 1;

/** No cluster has as many subnets, ranges or control-plane Pods as Services. */
export const few = (size: number) => Math.ceil(size / 20);

export const times = <Item>(count: number, make: (nth: number) => Item | Item[]): Item[] =>
  Array.from({ length: count }, (_, nth) => make(nth)).flat() as Item[];

/** All in one namespace, with names that differ by a digit. That is the hard case for every index. */
export const each = (count: number, make: (id: string, nth: number) => Json | Json[]): Json[] =>
  times(count, (nth) => make(`shop/app-${nth}`, nth));

/** The nth address of a /16, such as "10.200". */
export const address = (network: string, nth: number) => `${network}.${(nth + 20) >> 8}.${(nth + 20) & 255}`;

/** Applications that each have the same fault. */
export const applications = (options: (id: string, nth: number) => Json): Shape => ({
  objects: (size) => each(size, (id, nth) => application(id, options(id, nth))),
});

/** The fault that the property tests give to one application, in all of them. */
export function everywhere(rule: string): Shape {
  const scene = APPLICATION_FAULTS[rule];
  if (!scene) throw new Error(`No generated cluster has the fault ${rule}.`);
  return { objects: (size) => each(size, (id, nth) => scene(id, true, nth)) };
}

/** A fault of the whole cluster, beside healthy applications. */
export const beside = (objects: (size: number) => Json[], findings: Shape['findings'] = once): Shape => ({
  objects: (size) => [...each(size, (id) => application(id)), ...objects(size)],
  findings,
});

export const SHARED = { app: 'shop' };

export const replicas = (count: number, options: Json = {}, name = 'shop') =>
  times(count, (nth) => pod(`shop/${name}-${nth}`, SHARED, options));

/** One Service of many Pods, in slices of a hundred as the controller writes them. */
export const largeService = (pods: Json[], listed: Json = {}) => [
  service('shop/shop', { selector: SHARED }),
  ...times(Math.ceil(pods.length / 100), (nth) =>
    slice('shop/shop', pods.slice(nth * 100, nth * 100 + 100), { ...listed, suffix: nth }),
  ),
];

/** Applications with no fault, 50 in a namespace. Each has five objects. */
export const healthy = (size: number) => times(size, (nth) => application(`team-${Math.floor(nth / 50)}/app-${nth}`));

/** Adds what every cluster has, and a Node if there are Pods. An object that a shape gives itself replaces the usual one. */
function wholeCluster(objects: Json[]): Json[] {
  const namespaces = new Set<string>(['default', 'kube-system', ...objects.flatMap((o) => o.metadata.namespace ?? [])]);
  const all = [
    ...[...namespaces].map((name) => object('Namespace', name)),
    ...(objects.some(({ kind }) => kind === 'Pod') ? [node('worker-1')] : []),
    serviceCidr('kubernetes', [RANGE]),
    kubernetesService('10.96.0.1'),
    ...listing('default/kubernetes', ['192.168.0.2'], { managedBy: '', ports: [{ name: 'https', port: 6443 }] }),
    dnsService('10.96.0.10'),
    ...listing('kube-system/kube-dns', ['192.168.0.3'], {
      managedBy: '',
      ports: [{ name: 'dns', port: 53, protocol: 'UDP' }],
    }),
    ...objects,
  ];
  return [...new Map(all.map((one) => [one.metadata.uid, one])).values()];
}

/** A shape's objects, and then those of each sibling. */
export function clustersOf({ objects, siblings }: Shape, size: number): Json[][] {
  return [wholeCluster(objects(size)), ...(siblings ? Array<Json[]>(4).fill(wholeCluster(siblings(size))) : [])];
}
