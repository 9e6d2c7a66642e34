import { type Json, object } from './objects';

export const arnOf = (name: string) => `arn:aws:elasticloadbalancing:us-east-1:111122223333:targetgroup/${name}/0a1b`;

/** Binds port 80 of the Service of its name to the target group of its name. */
export function binding(id: string, { metadata, ...spec }: Json = {}) {
  const name = id.split('/')[1] ?? '';
  return object('TargetGroupBinding', id, {
    apiVersion: 'elbv2.k8s.aws/v1beta1',
    metadata,
    spec: { serviceRef: { name, port: 80 }, targetGroupARN: arnOf(name), targetType: 'ip', ...spec },
  });
}

/** `at` is an address or an instance, with a port after a space. */
export function target(at: string, state = 'healthy', reason?: string) {
  const [id = '', port = '8080'] = at.split(' ');
  return { id, port: Number(port), state, reason, description: reason && 'As AWS puts it' };
}
