import { totalmem } from 'node:os';
import { processIsolation } from '../lambda/run/isolation/process/parent';
import type { Isolation } from '../lambda/run/isolation/worker';
import { AUDIT_PROCESS } from '../lambda/settings/deployment';

/** Half of a machine, which has other work to do, or all that a container is allowed if that is less. */
const defaultMemoryMb = (): number =>
  Math.floor(Math.min(totalmem() / 2, process.constrainedMemory() || Infinity) / 2 ** 20);

/** `commandUrl` is that of the built command, beside which the workers' program lies. */
export const localIsolation = (commandUrl: string, memoryMb = defaultMemoryMb()): Isolation =>
  processIsolation({
    entry: new URL(`${AUDIT_PROCESS}.js`, commandUrl),
    memoryMb,
    memoryRemedy: 'Allow more with --memory-mb, if the machine has it.',
  });
