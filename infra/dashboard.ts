import { Duration } from 'aws-cdk-lib/core';
import {
  AlarmStatusWidget,
  Color,
  Dashboard,
  GraphWidget,
  type GraphWidgetProps,
  type IAlarm,
  Metric,
  PeriodOverride,
  SingleValueWidget,
  Stats,
} from 'aws-cdk-lib/aws-cloudwatch';
import type { Construct } from 'constructs';
import { METRIC_DIMENSION, METRIC_NAMESPACE, METRICS } from '../lambda/settings/deployment';
import type { Runner } from './runner';

export type MetricName = (typeof METRICS)[keyof typeof METRICS];

const DAY = Duration.days(1);

/** Each run reports the whole fleet, so the counts of two runs in a day must not be added up. */
export const runMetric = (deployment: string, metricName: MetricName): Metric =>
  new Metric({
    namespace: METRIC_NAMESPACE,
    metricName,
    dimensionsMap: { [METRIC_DIMENSION]: deployment },
    statistic: metricName === METRICS.runs ? Stats.SUM : Stats.MAXIMUM,
    period: DAY,
  });

export function createDashboard(scope: Construct, deployment: string, runner: Runner, alarms: IAlarm[]): void {
  const series = (name: MetricName, label: string, color: string): Metric =>
    runMetric(deployment, name).with({ label, color });
  const graph = (title: string, props: GraphWidgetProps): GraphWidget =>
    new GraphWidget({ title, width: 12, period: DAY, leftYAxis: { min: 0, showUnits: false }, ...props });

  const findings = [
    series(METRICS.critical, 'Critical', Color.RED),
    series(METRICS.high, 'High', Color.ORANGE),
    series(METRICS.medium, 'Medium', Color.BLUE),
    series(METRICS.low, 'Low', Color.GREY),
  ];
  const unread = [
    series(METRICS.partial, 'Clusters partly read', Color.ORANGE),
    series(METRICS.failed, 'Clusters not read', Color.RED),
    series(METRICS.gaps, 'Places not listed', Color.PURPLE),
  ];
  const unheard = [
    series(METRICS.topicsWithoutSubscriber, 'Topics without a subscriber', Color.RED),
    series(METRICS.unconfirmedAddresses, 'Unconfirmed addresses', Color.ORANGE),
  ];
  const changes = [series(METRICS.new, 'New', Color.RED), series(METRICS.resolved, 'Resolved', Color.GREEN)];

  new Dashboard(scope, 'Dashboard', {
    defaultInterval: Duration.days(30),
    periodOverride: PeriodOverride.INHERIT,
    widgets: [
      [new AlarmStatusWidget({ title: 'The auditor itself', alarms, width: 24, height: 2 })],
      [new SingleValueWidget({ title: 'Latest day', metrics: [...findings, ...unread], width: 24, period: DAY })],
      [new SingleValueWidget({ title: 'Who is not told', metrics: unheard, width: 24, period: DAY })],
      [graph('Findings', { left: findings, stacked: true }), graph('Changes', { left: changes })],
      [
        graph('Coverage', {
          left: [series(METRICS.complete, 'Clusters fully read', Color.GREEN), ...unread],
          right: [series(METRICS.mostlyUnread, 'Most of the fleet unread', Color.BROWN)],
          rightYAxis: { min: 0, max: 1, showUnits: false },
        }),
        graph('Runs', {
          left: [
            series(METRICS.runs, 'Finished', Color.GREEN),
            runner.failures.with({ label: 'Failed', color: Color.RED, period: DAY }),
          ],
          right: [runner.duration.with({ label: 'Longest', statistic: Stats.MAXIMUM, color: Color.GREY, period: DAY })],
        }),
      ],
    ],
  });
}
