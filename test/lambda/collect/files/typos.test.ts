import { documents, readFolder, readStdin, refusal, yaml } from '../../../support/files';

const object = (apiVersion: string, kind: string, spec?: object) => ({
  apiVersion,
  kind,
  metadata: { name: 'web' },
  spec,
});
const service = (spec: object = {}) => object('v1', 'Service', spec);
const refused = (value: object) => refusal(readFolder({ 'a/x.yaml': `---\n${yaml(value)}` }, ['a']));

test.each([
  ['v1', 'Servce', 'there is no kind "Servce"; did you mean "Service"?'],
  ['v1', 'Pdo', 'did you mean "Pod"?'],
  ['apps/v1', 'Deploymnet', 'did you mean "Deployment"?'],
  ['gateway.networking.k8s.io/v1', 'HttpRoute', 'did you mean "HTTPRoute"?'],
  ['apps/v1', 'Service', 'a/x.yaml:2: this apiVersion has no kind Service; did you mean "apiVersion: v1"?'],
  ['v1', 'Deployment', '"apiVersion: apps/v1"'],
  ['app/v1', 'Deployment', '"apiVersion: apps/v1"'],
])('%s %s is refused', async (apiVersion, kind, message) => {
  expect(await refused(object(apiVersion, kind))).toContain(message);
});

test.each([
  ['serving.knative.dev/v1', 'Service'],
  ['example.com/v1', 'Services'],
  ['example.com/v1', 'ApiService'],
  ['extensions/v1beta1', 'Deployment'],
  ['networking.k8s.io/v1beta1', 'Ingress'],
  ['networking.k8s.io/v1', 'IPAddress'],
  ['events.k8s.io/v1', 'Event'],
  ['rbac.authorization.k8s.io/v1', 'Role'],
  ['storage.k8s.io/v1', 'CSINode'],
  ['gateway.networking.k8s.io/v1', 'BackendTLSPolicy'],
  ['v1', 'Route'],
])('%s %s is passed over', async (apiVersion, kind) => {
  const { notes } = await readStdin(documents([service(), object(apiVersion, kind)]));
  expect(notes).toEqual([`Passed over 1 object that no rule reads: ${kind} (1)`]);
});

describe("a Service's key", () => {
  test.each([
    [{ selecter: {} }, 'a/x.yaml:7: in this Service, spec.selecter is not known; did you mean "selector"?'],
    [{ clusterIp: 'None' }, 'did you mean "clusterIP"?'],
    [{ ports: [{ port: 80 }, { targetport: 1 }] }, 'spec.ports[1].targetport is not known; did you mean "targetPort"?'],
  ])('is refused in %j', async (spec, message) => {
    expect(await refused(service(spec))).toContain(message);
  });

  test.each([
    service({ trafficDistribution: 'PreferClose', drainPolicy: 'x', ports: [{ port: 80, endPort: 90 }] }),
    service({ loadBalancerIP: '192.0.2.1', loadBalancerIPs: [] }),
    { ...service({ externalNames: [] }), metadata: { name: 'web', uid: '1' } },
  ])('may be of a newer Kubernetes (%#)', async (value) => {
    expect((await readStdin(yaml(value))).notes).toEqual([]);
  });
});

describe('a range', () => {
  const kubeadm = (fields: object) => ({ kind: 'ClusterConfiguration', ...fields });
  const staticPod = (flag: string) =>
    object('v1', 'Pod', { hostNetwork: true, containers: [{ command: ['kube-controller-manager', flag] }] });

  test.each([
    [
      kubeadm({ networking: { serviceSubnet: '10.96.0/12' } }),
      'a/x.yaml:2: networking.serviceSubnet is malformed: "10.96.0/12" is not a CIDR',
    ],
    [kubeadm({ networking: { podSubnet: '10.244.0.0/16,fd00::' } }), 'podSubnet is malformed: "fd00::" has no prefix'],
    [kubeadm({ apiServer: { extraArgs: { 'service-cluster-ip-range': 'hunter2' } } }), 'extraArgs is malformed: give'],
    [staticPod('--service-cluster-ip-range=10.96.0.0/122'), 'a/x.yaml:2: --service-cluster-ip-range is malformed'],
    [staticPod('--cluster-cidr=10.300.0.0/16'), '--cluster-cidr is malformed'],
  ])('that is malformed is refused (%#)', async (value, message) => {
    expect(await refused(value)).toContain(message);
  });

  test.each([
    '10.96.0.1/12',
    '10.96.0.0/12,fd00::/108',
    '',
    '$(CIDR)',
    '${CIDR}',
    '{{ a | join(",") }}',
    'SERVICE_CIDR',
  ])('may be "%s"', async (value) => {
    const values = [kubeadm({ networking: { serviceSubnet: value } }), staticPod(`--cluster-cidr=${value}`)];
    expect((await readStdin(documents(values))).notes).toEqual([]);
  });
});
