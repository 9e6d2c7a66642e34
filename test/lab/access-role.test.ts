// What `svcaudit access` prints, applied to real API servers and handed to the tools that it is written for.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beyondViewPolicy, lossWithout } from '../../cli/commands/access/coverage';
import { isResourceInput, type Resource, RESOURCES } from '../../lambda/inputs';
import { svcaudit } from '../support/cli';
import {
  cfnLint,
  type ControlPlane,
  type Json,
  ref,
  run,
  scenarios,
  startControlPlane,
  tempDir,
  tool,
  VERSIONS,
  waitFor,
} from './support';

const RBAC = 'rbac.authorization.k8s.io';

const crd = (group: string, kind: string, plural: string, scope: string) => ({
  ...ref('CustomResourceDefinition', ''),
  metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for a test' } },
  spec: {
    group,
    scope,
    names: { kind, plural },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
});

describe.each(VERSIONS)('on %s', (version) => {
  let plane: ControlPlane;
  const asAuditor = () => plane.clientFor(plane.tokens.auditor);
  const scanWith = async (token: string) =>
    JSON.parse((await svcaudit(['scan', '--kubeconfig', plane.kubeconfig({ token }), '--format', 'json'])).stdout)
      .clusters[0];

  beforeAll(async () => {
    plane = await startControlPlane({ version });
    await scenarios.healthy(plane);
    await plane.api.createAll([
      crd('gateway.networking.k8s.io', 'HTTPRoute', 'httproutes', 'Namespaced'),
      crd('gateway.networking.k8s.io', 'GRPCRoute', 'grpcroutes', 'Namespaced'),
      crd('karpenter.k8s.aws', 'EC2NodeClass', 'ec2nodeclasses', 'Cluster'),
      { ...ref('Secret', 'kube-system/kubeadm-config'), stringData: { key: 'value' } },
      { ...ref('ConfigMap', 'kube-system/other'), data: { key: 'value' } },
    ]);
    await waitFor('the CRDs to be served', async () => {
      const names = await plane.kubectl(['api-resources', '-o', 'name']);
      return ['httproutes', 'grpcroutes', 'ec2nodeclasses'].every((name) => names.includes(name));
    });
    await plane.kubectl(['apply', '-f', '-'], (await svcaudit(['access'])).stdout);
    await waitFor('the binding to take effect', () => asAuditor().list('Service'));
  });
  afterAll(() => plane.stop());

  test('a cluster audited with exactly the printed ClusterRole is complete', async () => {
    expect(await scanWith(plane.tokens.auditor)).toMatchObject({ status: 'complete', skipped: [] });
  });

  test.each([
    'GET /api/v1/secrets',
    'GET /api/v1/namespaces/kube-system/secrets/kubeadm-config',
    'GET /api/v1/configmaps',
    'GET /api/v1/namespaces/kube-system/configmaps',
    'GET /api/v1/namespaces/kube-system/configmaps?fieldSelector=metadata.name%3Dkubeadm-config',
    'GET /api/v1/namespaces/kube-system/configmaps/other',
    'GET /api/v1/nodes/worker-1/proxy/pods',
    'GET /api/v1/namespaces/shop/pods/cart-1/log',
    'GET /api/v1/namespaces/shop/pods/cart-1/exec',
    'POST /api/v1/namespaces/shop/services',
    'PUT /api/v1/namespaces/kube-system/configmaps/kubeadm-config',
    'DELETE /api/v1/namespaces/shop/services/cart',
  ])('the role is refused %s', async (request) => {
    const [method = '', path = ''] = request.split(' ');
    await expect(asAuditor().request(method, path)).rejects.toMatchObject({ status: 403 });
  });

  test("by the API server's own account, the role adds nothing but reading", async () => {
    const rightsOf = async (token: string): Promise<string[]> => {
      const review = { spec: { namespace: 'kube-system' } };
      const { status } = await plane
        .clientFor(token)
        .request('POST', '/apis/authorization.k8s.io/v1/selfsubjectrulesreviews', review);
      return status.resourceRules.flatMap(({ verbs, resources }: Json) =>
        verbs.flatMap((verb: string) => resources.map((name: string) => `${verb} ${name}`)),
      );
    };
    const everyones = await rightsOf(plane.tokens.nobody);
    const added = (await rightsOf(plane.tokens.auditor)).filter((right) => !everyones.includes(right));
    expect(added).toContain('list services');
    expect(added.filter((right) => !/^list (?!secrets|configmaps)\w+$/.test(right))).toEqual(['get configmaps']);
  });

  test('access check tells a user who may read everything from one who may read nothing, or is unknown', async () => {
    const check = (token: string) => svcaudit(['access', 'check', '--kubeconfig', plane.kubeconfig({ token })]);
    const [auditor, nobody, stranger] = await Promise.all(
      [plane.tokens.auditor, plane.tokens.nobody, 'unknown'].map(check),
    );
    expect(auditor).toMatchObject({ status: 0, stdout: expect.stringMatching(/lab +yes +yes +everything/) });
    expect(auditor?.stdout).toContain('As the user of the context lab, from this machine');
    expect(nobody).toMatchObject({ status: 3, stdout: expect.stringMatching(/lab +yes +yes +0 of \d+ inputs/) });
    expect(nobody?.stdout.replace(/\s+/g, ' ')).toContain('bind your user to the ClusterRole');
    expect(stranger).toMatchObject({ status: 3, stdout: expect.stringMatching(/lab +yes +NO +-/) });
  });

  // AmazonEKSViewPolicy is Kubernetes' own view role.
  test('with the view role, an audit loses what was foretold and no more', async () => {
    await plane.api.create({
      ...ref('ClusterRoleBinding', 'viewer'),
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'system:aggregate-to-view' },
      subjects: [{ apiGroup: RBAC, kind: 'User', name: 'nobody' }],
    });
    await waitFor('the binding to take effect', () => plane.clientFor(plane.tokens.nobody).list('Service'));
    const { status, skipped, unread } = await scanWith(plane.tokens.nobody);
    // What the server does not serve is not refused either.
    const served = new Set((await plane.kubectl(['api-resources', '-o', 'name'])).split('\n'));
    const isServed = ({ optional, resource, group }: Resource) => !optional || served.has(`${resource}.${group}`);
    const refused = beyondViewPolicy().filter((input) => !isResourceInput(input) || isServed(RESOURCES[input]));
    const loss = lossWithout(refused);
    const ids = skipped.map(({ rule }: Json) => rule);
    expect(status).toBe('partial');
    expect(unread.map(({ input }: Json) => input).sort()).toEqual(refused.sort());
    expect(ids).toEqual(expect.arrayContaining(loss.skipped.filter((id) => id !== 'webhook-unreachable')));
    expect([...loss.skipped, ...loss.limited]).toEqual(expect.arrayContaining(ids));
  });
});

describe.each([[[]], [['--view-policy']]])('the files of access %j', (options) => {
  const dir = tempDir();
  afterAll(dir.remove);
  async function save(format: string, name: string) {
    writeFileSync(join(dir.path, name), (await svcaudit(['access', '--format', format, ...options])).stdout);
    return join(dir.path, name);
  }

  test('the template passes cfn-lint', async () => {
    expect(await cfnLint([await save('cloudformation', 'access.yaml')])).toEqual([]);
  });

  test('the module parses, and is laid out as tofu fmt would', async () => {
    const result = await run(await tool('tofu'), ['fmt', '-check', '-diff', await save('terraform', 'main.tf')]);
    expect(result).toMatchObject({ status: 0, stdout: '' });
  });
});
