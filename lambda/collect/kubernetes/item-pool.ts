import type { Endpoint, Endpoints, EndpointSlice, KubeObject, Pod, ResourceInput } from '../../inputs';
import { isEqualData } from '../../inputs/equal-data';

/**
 * Keeps one copy of what the lists of a reading repeat. A Pod's name, UID and address come again in the Endpoints and in
 * the slices, and a second reading mostly gives the objects of the first.
 */
export class ItemPool {
  /** By a Pod's UID: the Pod, until an endpoint names it. */
  private readonly mentions = new Map<string, Pod | Endpoint>();
  private readonly earlier = new Map<string | undefined, KubeObject>();

  constructor(earlier: Iterable<KubeObject> = []) {
    for (const item of earlier) this.earlier.set(item.uid, item);
  }

  /** Gives an item equal to this new one, which it may change in place. */
  add(input: ResourceInput, item: KubeObject): KubeObject {
    const before = this.earlier.get(item.uid);
    if (before && isEqualData(before, item)) return before;
    if (input === 'pods') this.addPod(item as Pod);
    if (input === 'endpointSlices') this.addEndpoints((item as EndpointSlice).endpoints);
    if (input === 'endpoints') for (const { endpoints } of (item as Endpoints).subsets) this.addEndpoints(endpoints);
    return item;
  }

  private addPod(pod: Pod): void {
    if (pod.uid === undefined) return;
    const known = this.mentions.get(pod.uid);
    if (!known) this.mentions.set(pod.uid, pod);
    else if ('address' in known && known.target?.name === pod.name) {
      pod.name = known.target.name;
      pod.uid = known.target.uid;
      if (pod.ips[0] === known.address) pod.ips[0] = known.address;
    }
  }

  private addEndpoints(endpoints: readonly Endpoint[]): void {
    for (const endpoint of endpoints) {
      const { target, address } = endpoint;
      if (target?.uid === undefined) continue;
      const known = this.mentions.get(target.uid);
      if (known && 'address' in known) {
        if (isEqualData(target, known.target)) endpoint.target = known.target;
        if (address === known.address) endpoint.address = known.address;
        continue;
      }
      this.mentions.set(target.uid, endpoint);
      if (known?.name !== target.name) continue;
      target.name = known.name;
      target.uid = known.uid;
      endpoint.address = known.ips.find((ip) => ip === address) ?? address;
    }
  }
}
