import { supervisedAudit } from '../../lambda/run/isolation/supervised-audit';
import type { Isolation } from '../../lambda/run/isolation/worker';

/** Runs each audit in the test's own process, which needs no build. */
export const inProcess: Isolation = {
  memoryMb: 4096,
  memoryRemedy: 'Add memory.',
  ownMegabytes: () => 0,
  startWorker: (fleet) => ({
    megabytes: () => 0,
    audit: (cluster, supervisor) => supervisedAudit(cluster, fleet, supervisor),
    stop: () => Promise.resolve(),
  }),
};
