import { weighLack } from '../../../lambda/analysis/manifests';
import { clusterOf } from '../../../lambda/engine/cluster';
import { documents, readStdin } from '../../support/files';

const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web', namespace: 'shop' } };
const resource = (apiVersion: string, kind: string, namespace?: string) => ({
  apiVersion,
  kind,
  metadata: { name: 'db', namespace },
});
const database = (namespace?: string) => resource('postgresql.cnpg.io/v1', 'Cluster', namespace);

test.each([
  ['nothing of its kind', [], false, false, 'low'],
  ['others of its kind', [], true, false, 'medium'],
  ['a near miss', [], true, true, 'high'],
  ['a custom resource', [database('shop')], true, false, 'low'],
  ['a custom resource that names no namespace', [database()], true, false, 'low'],
  ['a custom resource and a near miss', [database('shop')], true, true, 'high'],
  ['a custom resource in another namespace', [database('till')], true, false, 'medium'],
  ['a resource that only configures', [resource('cert-manager.io/v1', 'Certificate', 'shop')], true, false, 'medium'],
  ['a built-in kind', [resource('rbac.authorization.k8s.io/v1', 'Role', 'shop')], true, false, 'medium'],
])('weighs a lack beside %s', async (_, more, hasOthers, hasNearMiss, severity) => {
  const { about } = clusterOf((await readStdin(documents([service, ...more]))).snapshot, 'files');
  expect(weighLack(about, { namespace: 'shop', hasOthers, hasNearMiss }).severity).toBe(severity);
});
