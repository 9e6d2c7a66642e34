import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { AwsSession, callerOf } from '../../../../../lambda/discover/session';
import { processIsolation } from '../../../../../lambda/run/isolation/process/parent';
import { parseSettings } from '../../../../../lambda/settings';
import { discovered } from '../../../../support/aws-stubs';
import { useFolder } from '../../../../support/stores';

const folder = useFolder();

test("a cluster is not charged with the end of the last one's process", async () => {
  const entry = join(folder(), 'worker.mjs');
  writeFileSync(entry, "process.on('message', ({ type }) => type === 'audit' && process.send({ type: 'too-large' }));");
  const isolation = processIsolation({ entry: pathToFileURL(entry), memoryMb: 512, memoryRemedy: '' });
  const settings = parseSettings({});
  const own = { region: 'eu-west-1', credentials: () => Promise.reject(new Error('No AWS call is expected')) };
  const session = new AwsSession(own, callerOf('arn:aws:iam::111122223333:role/auditor'), settings.discovery);
  const fleet = { settings, session, now: () => new Date(), isolation };
  const worker = isolation.startWorker(fleet, () => undefined);
  const supervisor = { readSharedScope: () => Promise.resolve({}), onProgress: () => undefined };
  expect(await worker.audit(discovered('large'), supervisor)).toEqual({ cause: 'memory' });
  expect(await worker.audit(discovered('next'), supervisor)).toMatchObject({ cause: 'crash' });
});
