import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { processIsolation } from '../../../../../lambda/run/isolation/process/parent';
import type { RunContext } from '../../../../../lambda/run/targets';
import { parseSettings } from '../../../../../lambda/settings';
import { discovered } from '../../../../support/aws-stubs';
import { useFolder } from '../../../../support/stores';

const folder = useFolder();

test("a cluster is not charged with the end of the last one's process", async () => {
  const entry = join(folder(), 'worker.mjs');
  writeFileSync(entry, "process.on('message', ({ type }) => type === 'audit' && process.send({ type: 'too-large' }));");
  const isolation = processIsolation({ entry: pathToFileURL(entry), memoryMb: 512, memoryRemedy: '' });
  const fleet = { settings: parseSettings({}), session: { own: {} } } as RunContext;
  const worker = isolation.startWorker(fleet, () => undefined);
  const supervisor = { readSharedScope: () => Promise.resolve({}), onProgress: () => undefined };
  expect(await worker.audit(discovered('large'), supervisor)).toEqual({ cause: 'memory' });
  expect(await worker.audit(discovered('next'), supervisor)).toMatchObject({ cause: 'crash' });
});
