// How much memory a cluster's audit needs, from the number of its objects. `npm run bench -- large-fleet` tries it.
import { z } from 'zod';
import { ApiClient } from '../../collect/kubernetes/client';
import { getJson } from '../../collect/kubernetes/json';
import type { Transport } from '../../model';
import type { Target } from '../audit-cluster';

/** A worker with a small cluster, which every cluster is taken for until it proves larger. */
export const SMALL_CLUSTER_MB = 150;

/** Each figure includes what comes with such an object, such as its endpoints, its Node's share and its findings. */
const KILOBYTES_EACH = { pods: 2.2, services: 10 };

const countedList = z.object({ metadata: z.object({ remainingItemCount: z.number() }) });

/** An API server says how many objects follow a page. A list that is refused or not counted adds nothing. */
async function estimateMegabytes(client: ApiClient): Promise<number> {
  const sizes = Object.entries(KILOBYTES_EACH).map(([resource, kilobytes]) =>
    getJson(client, `/api/v1/${resource}?limit=1`, z.unknown()).then(
      (list) => (countedList.safeParse(list).data?.metadata.remainingItemCount ?? 0) * kilobytes,
      () => 0,
    ),
  );
  return SMALL_CLUSTER_MB + (await Promise.all(sizes)).reduce((sum, size) => sum + size) / 1024;
}

/** Counts the cluster's objects once a list needs a second page, so that a small cluster costs no further request. */
export function estimatingMemory(target: Target, now: () => Date, onEstimate: (megabytes: number) => void): Target {
  async function connect(): Promise<Transport> {
    const transport = await target.connect();
    const closing = new AbortController();
    let hasCounted = false;
    return {
      get(request) {
        if (!hasCounted && /[?&]continue=/.test(request.path)) {
          hasCounted = true;
          void estimateMegabytes(new ApiClient(transport, { signal: closing.signal, now })).then((megabytes) => {
            if (!closing.signal.aborted) onEstimate(megabytes);
          });
        }
        return transport.get(request);
      },
      renewCredentials: () => transport.renewCredentials(),
      close() {
        closing.abort();
        transport.close();
      },
    };
  }
  return { ...target, connect };
}
