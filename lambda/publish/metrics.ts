import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import { type ClusterReport, type Report, unique } from '../model';
import { trendPointOf } from '../report/history/trend';
import { isMostlyUnread } from '../report/summary/verdict';
import { METRIC_DIMENSION, METRIC_NAMESPACE, METRICS } from '../settings/deployment';

/** Writes a run's counts to standard output in the embedded metric format, from where CloudWatch takes them. */
export function emfMetrics(deployment: string): (report: Report) => void {
  return (report) => {
    const clusters = (status: ClusterReport['status']): number =>
      report.clusters.filter((cluster) => cluster.status === status).length;
    // A run that checks some clusters again must not pass for a nightly run, so it leaves out what the alarms watch.
    const isRecheck = report.recheck !== undefined;
    const lacking = report.subscribers?.error === undefined ? report.subscribers?.lacking : undefined;
    const counts: Record<keyof typeof METRICS, number | undefined> = {
      ...trendPointOf(report),
      runs: isRecheck ? undefined : 1,
      mostlyUnread: isRecheck ? undefined : Number(isMostlyUnread(report)),
      complete: clusters('complete'),
      partial: clusters('partial'),
      failed: clusters('failed'),
      gaps: report.gaps.length,
      topicsWithoutSubscriber: lacking?.filter(({ confirmed }) => confirmed === 0).length,
      unconfirmedAddresses: lacking && unique(lacking.flatMap(({ unconfirmed }) => unconfirmed)).length,
    };
    const metrics = new Metrics({ namespace: METRIC_NAMESPACE });
    // Powertools adds a dimension of its own, with which the alarms would not find the metrics.
    metrics.clearDefaultDimensions();
    metrics.addDimension(METRIC_DIMENSION, deployment);
    metrics.addMetadata('runId', report.runId);
    for (const [key, name] of Object.entries(METRICS)) {
      const count = counts[key as keyof typeof METRICS];
      if (count !== undefined) metrics.addMetric(name, MetricUnit.Count, count);
    }
    metrics.publishStoredMetrics();
  };
}
