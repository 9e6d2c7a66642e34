import { proxyConfig, proxyDaemonSet, proxyPod, readyNode } from '../../../support/generated/proxy-faults';
import { apiServer, configMap, type Json, ownedBy, service } from '../../../support/objects';
import { ruleUnderTest } from '../../../support/rules';

const { finding, verdict } = ruleUnderTest('kube-proxy-config');

const RANGE = '10.96.0.0/12';
const range = apiServer(RANGE);
const started = (...flags: string[]) => proxyDaemonSet({ command: ['kube-proxy', ...flags] });
const staticProxy = (nodeName: string, ...flags: string[]) =>
  proxyPod(nodeName, { metadata: ownedBy('Node', nodeName), containers: [{ command: ['kube-proxy', ...flags] }] });

describe('the cluster CIDR', () => {
  const [wrongFlag, wrongFile] = [`--cluster-cidr=${RANGE}`, proxyConfig({ clusterCIDR: RANGE })];

  test("the fix gives the Pods' range", () => {
    const kubeadm = configMap('kubeadm-config', 'ClusterConfiguration', { networking: { podSubnet: '10.244.0.0/16' } });
    expect(finding([range, kubeadm, started(wrongFlag)]).steps).toBe('Set --cluster-cidr to 10.244.0.0/16.');
  });

  test('the file counts only with --config, and the flag only without it', () => {
    expect(verdict([range, started(wrongFlag, '--config=c'), proxyConfig({})])).toBe('quiet');
    expect(verdict([range, started(), wrongFile])).toBe('quiet');
    expect(finding([range, started('--config', 'c'), wrongFile]).commands).toEqual([
      'kubectl -n kube-system edit configmap kube-proxy',
      'kubectl -n kube-system rollout restart daemonset kube-proxy',
    ]);
  });

  test("flags count as arguments to the image's own command", () => {
    const withArguments = (name: string) => proxyDaemonSet({ containers: [{ name, args: [wrongFlag] }] });
    expect(verdict([range, withArguments('kube-proxy')])).toBe('medium');
    expect(verdict([range, withArguments('exporter')])).toBe('quiet');
  });

  test('static Pods make one finding, and do not read the ConfigMap', () => {
    expect(verdict([range, staticProxy('a', wrongFlag), staticProxy('b', wrongFlag)])).toBe('medium');
    expect(verdict([range, staticProxy('a', '--config=c'), wrongFile])).toBe('quiet');
  });

  test('in a dump without owners or status, a Pod reads the ConfigMap and is of the DaemonSet that it is named after', () => {
    const ownerless = (...flags: string[]) =>
      proxyPod('a', {
        metadata: { labels: { 'k8s-app': 'kube-proxy' }, ownerReferences: [] },
        containers: [{ command: ['kube-proxy', ...flags] }],
      });
    expect(verdict([range, ownerless('--config=c'), wrongFile], { origin: 'files' })).toBe('medium');
    const trimmed = { ...started(wrongFlag), status: undefined };
    expect(finding([range, trimmed, ownerless(wrongFlag)], { origin: 'files' }).object.kind).toBe('DaemonSet');
  });

  test('either family may overlap, but not in a mode that ignores the range', () => {
    const dualStack = apiServer(`${RANGE},fd00:96::/108`);
    expect(verdict([dualStack, started('--cluster-cidr=10.244.0.0/16,fd00:96::/64')])).toBe('medium');
    expect(verdict([range, started(wrongFlag, '--detect-local-mode=NodeCIDR')])).toBe('quiet');
  });
});

describe("the Node's name", () => {
  const local = service('edge/gateway', { internalTrafficPolicy: 'Local' });
  const onHost = (hostname: string, rest: Json = {}) => [readyNode('a', { hostname, ...rest }), proxyPod('a'), range];

  test('another host name matters only with a Local policy', () => {
    expect(verdict([started(), ...onHost('a.corp')])).toBe('quiet');
    expect(finding([started(), ...onHost('a.corp'), local]).message).toContain('goes by the name a.corp');
  });

  test.each([
    ['a variable', [started('--hostname-override=$(NODE_NAME)'), ...onHost('a.corp')], 'quiet'],
    ['capitals', [started(), ...onHost('A')], 'quiet'],
    [
      "a cloud's longer name",
      [started(), ...onHost('a.cloud', { labels: { 'kubernetes.io/hostname': 'a' } })],
      'quiet',
    ],
    ['a fixed flag', [started('--hostname-override=b'), ...onHost('a')], 'medium'],
    ['a fixed setting', [started('--config=c'), proxyConfig({ hostnameOverride: 'b' }), ...onHost('a')], 'medium'],
    ['a placeholder', [started('--config=c'), proxyConfig({ hostnameOverride: '{{NODE}}' }), ...onHost('b')], 'quiet'],
    ['a file that is not seen', [started('--config=c'), ...onHost('b')], 'quiet'],
    [
      'a flag above the setting',
      [started('--config=c', '--hostname-override=a'), proxyConfig({ hostnameOverride: 'b' }), ...onHost('b')],
      'quiet',
    ],
  ])('with %s', (_, objects, expected) => expect(verdict([...objects, local])).toBe(expected));
});
