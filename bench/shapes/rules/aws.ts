// Shapes for the rules that read AWS.
import { application } from '../../../test/support/generated/faults';
import { webhookConfiguration } from '../../../test/support/objects';
import { arnOf, binding, target } from '../../../test/support/target-groups';
import { CONTROL_SUBNET, inVpc, subnet } from '../../../test/support/vpc';
import { address, applications, each, few, type Shape, times } from '../shape';

const inSubnets = (nth: number) => `192.168.${Math.floor(nth / 20)}.${(nth % 20) + 20}`;

export const AWS_SHAPES = {
  'eks-network-health': {
    objects: (size) => each(size, (id) => application(id, { pod: { ready: false }, listed: { ready: false } })),
    saved(size) {
      const resourceIds = times(size, (nth) => `eni-${nth}`);
      const issues = [{ code: 'InsufficientNumberOfReplicas', message: 'Pods are not ready', resourceIds }];
      return inVpc({
        addons: (['vpc-cni', 'coredns', 'kube-proxy'] as const).map((name) => ({ name, status: 'DEGRADED', issues })),
      });
    },
    findings: () => 3,
  },
  'load-balancer-targets': {
    objects: (size) => each(size, (id) => [...application(id), binding(id)]),
    saved: (size) =>
      inVpc({ targetGroups: times(size, (nth) => ({ id: arnOf(`app-${nth}`), targets: [target('192.168.0.99')] })) }),
  },
  'service-range-route-overlap': {
    ...applications((_, nth) => ({ spec: { ips: [`10.99.${Math.floor(nth / 20)}.${(nth % 20) + 1}`] } })),
    saved(size) {
      const routes = times(few(size), (nth) => ({ destination: `10.99.${nth}.0/24`, target: `tgw-${nth}` }));
      return inVpc({ routeTables: [{ id: 'rtb-1', main: true, subnetIds: [], routes }] });
    },
    findings: few,
  },
  'subnet-capacity': {
    ...applications((_, nth) => ({ pod: { ips: [inSubnets(nth)] } })),
    saved: (size) =>
      inVpc({ subnets: [CONTROL_SUBNET, ...times(few(size), (n) => subnet(`subnet-${n}`, `192.168.${n}.0/24`, 3))] }),
    findings: few,
  },
  'webhook-unreachable': {
    objects: (size) =>
      each(size, (id, nth) => [
        ...application(id, { pod: { ips: [address('192.168', nth)] } }),
        webhookConfiguration(`hook-${nth}`, id),
      ]),
    saved: (size) =>
      inVpc({
        securityGroups: times(size, (nth) => ({ id: `sg-${nth}`, name: 'pod', ingress: [] })),
        networkInterfaces: times(size, (nth) => ({
          id: `eni-${nth}`,
          subnetId: 'subnet-nodes',
          addresses: [address('192.168', nth)],
          prefixes: [],
          groupIds: [`sg-${nth}`],
        })),
      }),
  },
} satisfies Record<string, Shape>;
