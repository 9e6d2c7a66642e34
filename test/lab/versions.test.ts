// Each supported minor version, read with no more rights than the auditor's ClusterRole gives.
import { rereadCluster } from '../../lambda/collect/kubernetes';
import { parseSettings } from '../../lambda/settings';
import { itemsOf } from '../../lambda/inputs/snapshot';
import { auditTarget } from '../../lambda/run/audit-cluster';
import {
  ALL_VERSIONS,
  type ControlPlane,
  hasServiceCidrs,
  labSize,
  namespace,
  pod,
  ref,
  scenarios,
  startControlPlane,
  type Version,
  VERSIONS,
  waitFor,
} from './support';
import { startFaultyProxy } from './support/faulty-proxy';
import { ALL_INPUTS, grantAuditor, readOptions, snapshotOf, targetOf } from './support/live';
import { customResourceDefinition } from './support/rich-objects';

describe.each(labSize<readonly Version[]>(VERSIONS, ALL_VERSIONS))('on %s', (version) => {
  let plane: ControlPlane;
  let kubeconfig: string;

  async function alarms() {
    const result = await auditTarget(await targetOf(kubeconfig), parseSettings({ grace: '0s' }), {
      now: () => new Date(),
    });
    expect(result).toMatchObject({ status: 'complete', version: expect.stringMatching(`^v${version}\\.`) });
    const loud = result.findings.filter(({ severity }) => severity !== 'low');
    return loud.map(({ rule, object }) => `${rule} ${object.name}`).sort();
  }

  beforeAll(async () => {
    plane = await startControlPlane({ version });
    kubeconfig = plane.kubeconfig({ token: plane.tokens.auditor });
    await grantAuditor(
      plane,
      ALL_INPUTS.filter((input) => !['grpcRoutes', 'ec2NodeClasses'].includes(input)),
    );
    await scenarios.healthy(plane);
  });
  afterAll(() => plane.stop());

  test('a healthy cluster raises no alarm', async () => {
    expect(await alarms()).toEqual([]);
  });

  test('the three faults are found', async () => {
    await scenarios.endpointsStayEmpty(plane);
    const empty = [
      'selector-matches-no-pods typo',
      'selectorless-no-endpoints no-selector',
      'target-port-unresolved wrong-port',
    ];
    expect(await alarms()).toEqual(empty);
    await scenarios.controllerManagerDiffers(plane);
    expect(await alarms()).toEqual([...empty, 'service-range-mismatch kube-controller-manager-control-1'].sort());
    await scenarios.rangeChanged(plane);
    expect(await alarms()).toContain(
      hasServiceCidrs(version) ? 'service-range-mismatch kube-apiserver-control-1' : 'kubernetes-service-ip kubernetes',
    );
  });

  test('an API is absent, refused or read in the version that is served', async () => {
    const group = 'gateway.networking.k8s.io';
    await plane.api.create(customResourceDefinition('HTTPRoute', 'httproutes', group, ['v1beta1']));
    await plane.api.create(customResourceDefinition('GRPCRoute', 'grpcroutes', group, ['v1']));
    const route = {
      ...ref('HTTPRoute', 'shop/web'),
      apiVersion: `${group}/v1beta1`,
      spec: { rules: [{ backendRefs: [{ name: 'cart', port: 80 }] }] },
    };
    await waitFor('the CRD to be served', () => plane.api.create(route));
    await waitFor('discovery to list both', async () => {
      const { groups } = await plane.api.request('GET', '/apis');
      return groups.find(({ name }: { name: string }) => name === group).versions.length === 2;
    });
    const snapshot = await snapshotOf(kubeconfig);
    expect(snapshot.inputs).toMatchObject({
      httpRoutes: { state: 'read', items: [{ name: 'web', backends: [{ name: 'cart', port: 80 }] }] },
      grpcRoutes: { state: 'unavailable', cause: 'forbidden' },
      ec2NodeClasses: { state: 'absent' },
      kubeadmConfig: { state: 'absent' },
      serviceCidrs: { state: hasServiceCidrs(version) ? 'read' : 'absent' },
      certificate: {
        items: [{ addresses: ['10.96.0.1', '127.0.0.1'], dnsNames: expect.arrayContaining(['kubernetes']) }],
      },
    });
  });

  test("the edge's kinds are read at the version that is served, and an absent API costs no request", async () => {
    const group = 'networking.istio.io';
    await plane.api.create(customResourceDefinition('VirtualService', 'virtualservices', group, ['v1alpha3']));
    const spec = { http: [{ route: [{ destination: { host: 'cart', subset: 'v1' } }] }] };
    const route = { ...ref('VirtualService', 'shop/cart'), apiVersion: `${group}/v1alpha3`, spec };
    await waitFor('the CRD to be served', () => plane.api.create(route));
    await waitFor('discovery to list it', async () =>
      JSON.stringify(await plane.api.request('GET', '/apis')).includes(group),
    );
    const held = ref('Service', 'shop/held');
    await plane.api.create({
      ...held,
      metadata: { ...held.metadata, finalizers: ['service.k8s.aws/resources'] },
      spec: { ports: [{ port: 80 }] },
    });
    await plane.api.request('DELETE', '/api/v1/namespaces/shop/services/held');

    const paths: string[] = [];
    const proxy = await startFaultyProxy(plane, ({ url, forward }) => {
      paths.push(url.pathname);
      return forward();
    });
    const { inputs } = await snapshotOf(plane.kubeconfig({ server: proxy.url })).finally(() => proxy.stop());
    expect(inputs).toMatchObject({
      virtualServices: { items: [{ backends: [{ name: 'cart', subset: 'v1' }] }] },
      services: {
        items: expect.arrayContaining([expect.objectContaining({ finalizers: ['service.k8s.aws/resources'] })]),
      },
      serviceMonitors: { state: 'absent' },
    });
    expect(paths).toContain(`/apis/${group}/v1alpha3/virtualservices`);
    expect(paths.filter((path) => /elbv2|eks\.amazonaws|coreos|destinationrules|tcproutes/.test(path))).toEqual([]);
  });

  test('a ConfigMap is read by either of its names, and a broken one is unavailable', async () => {
    await plane.api.create({ ...ref('ConfigMap', 'kube-system/kube-proxy-config'), data: { config: 'mode: ipvs' } });
    await plane.api.create({ ...ref('ConfigMap', 'kube-system/kubelet-config'), data: { kubelet: 'clusterDNS: {' } });
    expect((await snapshotOf(kubeconfig)).inputs).toMatchObject({
      kubeProxyConfig: { state: 'read', items: [{ mode: 'ipvs' }] },
      kubeletConfig: {
        state: 'unavailable',
        cause: 'error',
        reason: expect.stringMatching(/not a valid configuration/),
      },
    });
  });

  test.each([1, 30])('reading %d namespaces again replaces those and no others', async (count) => {
    const [inside, outside] = [`inside-${count}`, `outside-${count}`];
    await plane.api.createAll([namespace(inside), namespace(outside), pod(`${inside}/old`), pod(`${outside}/old`)]);
    const before = await snapshotOf(kubeconfig, ['pods', 'nodes']);
    for (const name of [inside, outside]) {
      await plane.api.delete(ref('Pod', `${name}/old`));
      await plane.api.create(pod(`${name}/new`));
    }
    const namespaces = [inside, ...Array.from({ length: count - 1 }, (_, index) => `empty-${index}`)];
    const transport = await (await targetOf(kubeconfig)).connect();
    const after = await rereadCluster(transport, before, [{ input: 'pods', namespaces }], readOptions());
    transport.close();
    const pods = (snapshot: typeof before) => itemsOf(snapshot, 'pods').map((one) => `${one.namespace}/${one.name}`);
    expect(pods(after).sort()).toEqual(
      pods(before)
        .map((id) => (id === `${inside}/old` ? `${inside}/new` : id))
        .sort(),
    );
    expect(pods(before)).toContain(`${inside}/old`);
    expect(after.inputs.nodes).toBe(before.inputs.nodes);
  });
});
