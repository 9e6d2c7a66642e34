import { HEADLESS_LABEL, PROXY_NAME_LABEL, whyNotProxied } from '../../analysis/path/kube-proxy-choice';
import { hasSelector, isSelectorless } from '../../analysis/services/services';
import { removeLabelSteps } from '../../fixes/hand-written-endpoints';
import { defineRule, variants } from '../rule';

const says = variants({
  labelledHeadless: () =>
    `It is not headless, but has the label ${HEADLESS_LABEL}. kube-proxy ignores such a Service, so its ClusterIP carries no traffic.`,
  olderProxies: () =>
    `It is not headless, but has the label ${HEADLESS_LABEL}. Its ClusterIP carries no traffic from a Node whose kube-proxy is 1.34 or older.`,
  otherProxy: (name: string) =>
    `It has the label ${PROXY_NAME_LABEL}, so kube-proxy ignores it. Its ClusterIP works only if the proxy "${name}" serves it.`,
});

export const serviceNotProxied = defineRule({
  id: 'service-not-proxied',
  severity: 'high',
  summary: 'A label makes kube-proxy ignore a Service that has a ClusterIP',
  link: 'proxy',
  explainsOutage: true,
  needs: ['services'],
  onManifests: true,
  *check({ about, services }) {
    for (const service of services) {
      const isMistake = !(PROXY_NAME_LABEL in service.labels);
      if (isMistake && !(HEADLESS_LABEL in service.labels)) continue;
      if (service.headless || !(hasSelector(service) || isSelectorless(service))) continue;
      const isDead = whyNotProxied(about, service) === 'not-proxied';
      const label = isMistake ? HEADLESS_LABEL : PROXY_NAME_LABEL;
      const value = service.labels[label] ?? '';
      const text = isMistake
        ? 'Remove the label. Only spec.clusterIP: None makes a Service headless.'
        : 'Nothing, if that proxy runs here. Otherwise remove the label.';
      yield {
        object: service,
        field: { path: `/metadata/labels/${label.replaceAll('/', '~1')}` },
        severity: isDead ? undefined : 'low',
        message: isMistake ? says[isDead ? 'labelledHeadless' : 'olderProxies']() : says.otherProxy(value),
        signature: [label, value],
        evidence: { label: `${label}=${value}` },
        fix: removeLabelSteps(about, service, label, text),
      };
    }
  },
});
