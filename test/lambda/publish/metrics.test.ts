import { jest } from '@jest/globals';
import type { Report } from '../../../lambda/model';
import { METRICS } from '../../../lambda/settings/deployment';
import { emfMetrics } from '../../../lambda/publish/metrics';
import { cluster, failed, fault, night, PLACE, reportOf, stranded } from '../../support/audits';

function recordOf(report: Report, subscribers: Report['subscribers'] = { lacking: [] }) {
  const write = jest.spyOn(process.stdout, 'write').mockReturnValue(true);
  emfMetrics('Nightly')({ ...report, subscribers });
  const [record, ...others] = write.mock.calls.map(([line]) => JSON.parse(String(line)));
  write.mockRestore();
  expect(others).toEqual([]);
  return record;
}

test('a run gives one record with every metric, under the one dimension that the alarms use', () => {
  const findings = [...stranded(2), fault('a/b', { suppressed: { reason: 'Known' } })];
  const record = recordOf(reportOf(night(1, [cluster('a', findings), failed('b')])));
  expect(record._aws.CloudWatchMetrics).toEqual([
    {
      Namespace: 'svcaudit',
      Dimensions: [['Deployment']],
      Metrics: Object.values(METRICS).map((Name) => ({ Name, Unit: 'Count' })),
    },
  ]);
  expect(record).toMatchObject({
    Deployment: 'Nightly',
    Runs: 1,
    ClustersComplete: 1,
    ClustersFailed: 1,
    Gaps: 0,
    FindingsCritical: 1,
    FindingsHigh: 2,
    FindingsNew: 3,
  });
});

test('topics and addresses that get nothing are counted, and unchecked ones do not pass for none', () => {
  const report = reportOf(night(1, [cluster('a')]));
  const lacking = [
    { topic: 'main', carries: 'reports' as const, confirmed: 0, unconfirmed: ['a@example.com', 'b@example.com'] },
    { topic: 'main-shop', carries: 'route' as const, confirmed: 1, unconfirmed: ['a@example.com'] },
  ];
  expect(recordOf(report)).toMatchObject({ TopicsWithoutSubscriber: 0, UnconfirmedAddresses: 0 });
  expect(recordOf(report, { lacking })).toMatchObject({ TopicsWithoutSubscriber: 1, UnconfirmedAddresses: 2 });
  expect(recordOf(report, { lacking: [], error: 'Refused.' })).not.toHaveProperty('TopicsWithoutSubscriber');
});

const unlisted = { listed: [], gaps: [{ ...PLACE, error: 'AWS refused eks:ListClusters.' }] };
const elsewhere = { account: '444455556666' };

test.each([
  ['one cluster of three failed', [night(1, [cluster('a'), cluster('b'), failed('c')])], 0],
  ['two clusters of three failed', [night(1, [cluster('a'), failed('b'), failed('c')])], 1],
  ['no cluster was found', [night(1, [])], 1],
  ['nothing could be listed', [night(1, [], unlisted)], 1],
  [
    'the account with most of the clusters could not be listed',
    [
      night(1, [cluster('a'), cluster('b'), cluster('c', [], elsewhere)]),
      night(2, [cluster('c', [], elsewhere)], unlisted),
    ],
    1,
  ],
])('the metric of an unread fleet, when %s', (_, nights, expected) => {
  expect(recordOf(reportOf(nights))).toMatchObject({ Runs: 1, FleetMostlyUnread: expected });
});

test.each([cluster, failed])('a run that checks one cluster again gives the alarms no data (%#)', (kept) => {
  const first = night(1, [cluster('a'), kept('b'), kept('c')]);
  const names = Object.keys(recordOf(reportOf([first, night(2, [cluster('a')], { recheck: ['a'] })])));
  expect(Object.values(METRICS).filter((name) => !names.includes(name))).toEqual(['Runs', 'FleetMostlyUnread']);
});
