import { deploymentYaml, folderWith, joined, scanFolder, serviceYaml } from '../../../support/repository';

const head = (apiVersion: string, kind: string, name = 'a') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n`;
const ingress = (name: string, port: number, className = 'nginx', annotations = '') =>
  `${head('networking.k8s.io/v1', 'Ingress')}${annotations}spec:
  ingressClassName: ${className}
  defaultBackend:
    service:
      name: ${name}
      port: { number: ${port} }
`;
const route = (gateway: string, backend: string) => `${head('gateway.networking.k8s.io/v1', 'HTTPRoute')}spec:
  parentRefs:
    - name: public
    - name: ${gateway}
  rules:
    - backendRefs:
        - port: 80
          name: ${backend}
`;
const INSTANCE = '  annotations:\n    a: b\n    alb.ingress.kubernetes.io/target-type: instance\n';
const REST = joined(
  serviceYaml({ name: 'ledger' }),
  deploymentYaml({ name: 'ledger' }),
  `${head('networking.k8s.io/v1', 'IngressClass', 'nginx')}spec: { controller: k8s.io/ingress-nginx }\n`,
  `${head('networking.k8s.io/v1', 'IngressClass', 'alb')}spec: { controller: ingress.k8s.aws/alb }\n`,
  `${head('gateway.networking.k8s.io/v1', 'Gateway', 'public')}spec: { gatewayClassName: a }\n`,
);

test.each([
  ['route-backend-missing', 9, ingress('legder', 80)],
  ['route-backend-missing', 10, ingress('ledger', 81)],
  ['route-backend-missing', 12, route('public', 'legder')],
  ['route-not-accepted', 8, route('pubilc', 'ledger')],
  ['ingress-pending', 6, ingress('ledger', 80, 'ngnix')],
  ['ingress-pending', 7, ingress('ledger', 80, 'alb', INSTANCE)],
])('%s points at line %d', async (rule, line, text) => {
  const { found } = await scanFolder(folderWith({ 'edge.yaml': text, 'rest.yaml': REST }));
  expect(found).toEqual([expect.stringMatching(`${rule} edge.yaml:${line}$`)]);
});
