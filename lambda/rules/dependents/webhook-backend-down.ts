import type { Cluster } from '../../analysis/cluster';
import { outageOf } from '../../analysis/endpoints/outage';
import { ENDPOINT_APIS } from '../../analysis/endpoints/ports';
import { withRemark } from '../../analysis/manifests';
import { backendField, backendProblem, type BackendProblem, weighBackend } from '../../analysis/services/backends';
import { WEBHOOK_INPUTS } from '../../analysis/services/routes';
import { serviceRef } from '../../analysis/services/services';
import { describeWebhook, isCrd, isNeverCalled } from '../../analysis/services/webhooks';
import { lastEditOf, latest } from '../../analysis/times';
import { WORKLOAD_INPUTS } from '../../analysis/workloads/workloads';
import { webhookBackendSteps } from '../../fixes/webhooks';
import type { Webhook, WebhookOwner } from '../../inputs';
import { compareSeverity, groupBy, qualifiedName, type Severity } from '../../model';
import { defineRule, variants } from '../rule';

function cannotCall(owner: WebhookOwner, webhook: Webhook, problem: BackendProblem, severity: Severity): string {
  return `The API server cannot call ${describeWebhook(owner, webhook)}: ${problem.text}. ${effectOf(owner, webhook, severity)}`;
}

const says = variants({ noService: cannotCall, noPort: cannotCall, noEndpoint: cannotCall, wrongType: cannotCall });

function severityOf(cluster: Cluster<'namespaces'>, webhook: Webhook): Severity {
  if (isNeverCalled(cluster, webhook)) return 'low';
  return webhook.failOpen ? 'medium' : 'critical';
}

function effectOf(owner: WebhookOwner, { conditional }: Webhook, severity: Severity): string {
  if (severity === 'low') return 'Nothing calls it at present.';
  if (severity === 'medium') return 'Its failurePolicy is Ignore, so requests go through without it.';
  if (conditional)
    return 'It has matchConditions, so it may not be called, but every request that meets them is refused.';
  return isCrd(owner)
    ? 'Objects of this kind cannot be read or written in another version.'
    : 'Every request that it matches is refused.';
}

export const webhookBackendDown = defineRule({
  id: 'webhook-backend-down',
  severity: 'critical',
  summary: 'The Service behind an admission or conversion webhook is missing or down',
  link: 'dependents',
  needs: ['services'],
  judges: WEBHOOK_INPUTS,
  uses: [...ENDPOINT_APIS, 'controlPlanePods'],
  consults: [...WORKLOAD_INPUTS, 'pods', 'namespaces'],
  confirm: ['services', 'pods', 'deployments', ...ENDPOINT_APIS],
  quietWhileAsleep: true,
  onManifests: true,
  *check(cluster) {
    const { about } = cluster;
    for (const owner of WEBHOOK_INPUTS.flatMap((input) => cluster[input])) {
      for (const [target, webhooks] of groupBy(owner.webhooks, ({ backend }) => qualifiedName(backend))) {
        const failing = webhooks.flatMap((webhook) => {
          const problem = backendProblem(cluster, webhook.backend);
          return problem ? { webhook, problem, severity: severityOf(cluster, webhook) } : [];
        });
        const [worst] = failing.sort((a, b) => compareSeverity(a.severity, b.severity));
        if (!worst) {
          const namespace = webhooks[0]?.backend.namespace;
          if (about.origin !== 'manifests' && !ENDPOINT_APIS.some((api) => about.saw(api, namespace)))
            yield { lacks: ENDPOINT_APIS, to: 'see whether the backends have endpoints', namespace };
          continue;
        }
        const { webhook, problem, severity } = worst;
        const outage =
          problem.service && problem.kind === 'noEndpoint' ? outageOf(cluster, problem.service) : undefined;
        const lack = weighBackend(cluster, webhook.backend, problem);
        yield {
          object: owner,
          field: backendField(webhook.backend, problem),
          part: target,
          severity: lack && compareSeverity(lack.severity, severity) > 0 ? lack.severity : severity,
          message: withRemark(says[problem.kind](owner, webhook, problem, severity), lack),
          related: [serviceRef(webhook.backend)],
          evidence: { Service: target, webhooks: failing.map((each) => each.webhook.name) },
          fix: webhookBackendSteps(about, owner, webhook, problem),
          since: latest([owner.createdAt, outage ? outage.since : problem.service && lastEditOf(problem.service)]),
          evenAsleep: !outage,
          witnesses: outage?.witnesses,
          namespaces: [webhook.backend.namespace],
          unless: [...(outage ? ['endpointSlices' as const] : []), ...(isCrd(owner) ? [] : ['namespaces' as const])],
          causes: outage && [{ outageOf: webhook.backend }],
        };
      }
    }
  },
});
