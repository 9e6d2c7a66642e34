import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderStore } from '../../../lambda/publish/folder-store';
import { bucketOf, regionOfTopic } from '../../../lambda/publish/open-store';
import { describeStore, useFolder } from '../../support/stores';

const folder = useFolder();

describeStore('a folder', () => folderStore(folder()));

test('of many writers that saw one version, one wins, and none leaves a file behind', async () => {
  const store = folderStore(folder());
  await store.put('latest.json', 'old');
  const { version } = (await store.get('latest.json')) ?? {};
  const wins = await Promise.all(
    Array.from({ length: 8 }, (_, index) => store.putIf('latest.json', `${index}`, version)),
  );
  expect(wins.filter(Boolean)).toHaveLength(1);
  expect((await store.get('latest.json'))?.body.toString()).toBe(`${wins.indexOf(true)}`);
  expect(readdirSync(folder())).toEqual(['latest.json']);
});

test('the lock of a process that died is taken over', async () => {
  const lock = join(folder(), 'latest.json.lock');
  mkdirSync(lock);
  utimesSync(lock, 0, 0);
  expect(await folderStore(folder()).putIf('latest.json', 'new', undefined)).toBe(true);
});

test('a folder that a full disk left without a finished file is not listed', async () => {
  const store = folderStore(folder());
  await store.put('runs/stored/problems/a.html', '');
  for (const run of ['empty', 'nested/problems', 'draft']) mkdirSync(join(folder(), 'runs', run), { recursive: true });
  writeFileSync(join(folder(), 'runs/draft/report.json.1.tmp'), '{');
  expect(await store.list('runs/')).toEqual(['stored']);
});

test('a failure names the file and the cause', async () => {
  writeFileSync(join(folder(), 'file'), '');
  await expect(folderStore(join(folder(), 'file')).get('latest.json')).rejects.toThrow(
    `Could not read ${join(folder(), 'file', 'latest.json')}: a part of the path is not a folder`,
  );
});

test.each([
  ['s3://bucket', { bucket: 'bucket', prefix: '' }],
  ['s3://bucket/', { bucket: 'bucket', prefix: '' }],
  ['s3://my.bucket/a/b/', { bucket: 'my.bucket', prefix: 'a/b/' }],
  ['out', undefined],
  ['C:\\audits', undefined],
])('the store %s', (location, place) => {
  expect(bucketOf(location)).toEqual(place);
});

test.each(['', 's3://', 's3:/bucket', 'S3://bucket', 's3://Bucket_1', 'gs://bucket'])('%j is no store', (location) => {
  expect(() => bucketOf(location)).toThrow('is neither a folder nor an address');
});

test("a topic's ARN tells its region", () => {
  expect(regionOfTopic('arn:aws-cn:sns:cn-north-1:111122223333:audits')).toBe('cn-north-1');
  expect(() => regionOfTopic('audits')).toThrow('is not the ARN');
});
