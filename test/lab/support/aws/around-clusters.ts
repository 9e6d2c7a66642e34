// An add-on, a target group and an instance for every cluster, all healthy, so that an audit makes its calls for them.
// One control plane stands for clusters in many accounts, so the front answers alike in all of them.
import type { ControlPlane } from '../control-plane';
import { ref } from '../kube-client';
import { deployment, service } from '../objects';
import { customResourceDefinition } from '../rich-objects';
import { waitFor } from '../wait';
import type { Aws } from './start';

const INSTANCE = 'i-0123456789abcdef0';
const GROUP = 'elbv2.k8s.aws';

export function serveAroundClusters(aws: Aws) {
  const answer = (action: string, body: string | object) => aws.intercept({ action }, () => ({ body }));
  const xml = (action: string, content: string) => answer(action, `<${action}Response>${content}</${action}Response>`);
  const result = (action: string, content: string) => xml(action, `<${action}Result>${content}</${action}Result>`);
  const arn = 'arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/idle/0123456789';
  const instance = `<item><instanceId>${INSTANCE}</instanceId></item>`;
  const userData = btoa('#!/bin/bash\n/etc/eks/bootstrap.sh prod');

  answer('ListAddons', { addons: ['vpc-cni'] });
  answer('DescribeAddon', { addon: { addonName: 'vpc-cni', status: 'ACTIVE' } });
  result(
    'DescribeTargetGroups',
    `<TargetGroups><member><TargetGroupArn>${arn}</TargetGroupArn></member></TargetGroups>`,
  );
  result('DescribeTargetHealth', '<TargetHealthDescriptions/>');
  xml('DescribeInstances', `<reservationSet><item><instancesSet>${instance}</instancesSet></item></reservationSet>`);
  xml(
    'DescribeInstanceAttribute',
    `<instanceId>${INSTANCE}</instanceId><userData><value>${userData}</value></userData>`,
  );
}

/** Adds to the base scenario what leads an audit to them. The bound Service is scaled to zero, so it needs no target. */
export async function referToAws({ api }: ControlPlane) {
  const labels = { app: 'idle' };
  const definition = customResourceDefinition('TargetGroupBinding', 'targetgroupbindings', GROUP, ['v1beta1']);
  await api.createAll([
    definition,
    deployment('shop/idle', { labels, replicas: 0 }),
    service('shop/idle', { selector: labels, spec: { clusterIP: 'None' } }),
  ]);
  await api.patch(ref('Node', 'worker-1'), { spec: { providerID: `aws:///us-east-1a/${INSTANCE}` } });
  await waitFor('bindings to be served', () =>
    api.create({
      apiVersion: `${GROUP}/v1beta1`,
      kind: 'TargetGroupBinding',
      metadata: { namespace: 'shop', name: 'idle' },
      spec: { serviceRef: { name: 'idle', port: 80 }, targetGroupName: 'idle', targetType: 'ip' },
    }),
  );
}
