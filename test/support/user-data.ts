// User data in the forms that EKS, Karpenter and their users write. Each holds a secret that must never be kept.
export const USER_DATA_SECRET = 'hunter2-do-not-keep';

export const multipart = (...parts: [type: string, body: string, headers?: string][]) =>
  [
    'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="//"\n',
    ...parts.map(([type, body, headers = '']) => `--//\nContent-Type: ${type}\n${headers}\n${body}`),
    '--//--\n',
  ].join('\n');

export const nodeConfig = (cidr?: string, kubelet?: object) =>
  `---\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: ${JSON.stringify({ name: USER_DATA_SECRET, cidr })}\n  kubelet: ${JSON.stringify(kubelet ?? {})}\n`;

export const al2023 = (...configs: string[]) =>
  multipart(
    ['text/x-shellscript; charset="us-ascii"', `#!/bin/bash\necho ${USER_DATA_SECRET} > /etc/token`],
    ...configs.map((config): [string, string] => ['application/node.eks.aws', config]),
  );

export const al2 = (flags: string, before = '') =>
  `#!/bin/bash\nset -ex\nB64_CLUSTER_CA=${USER_DATA_SECRET}\nAPI_SERVER_URL=https://example.com\n${before}\n` +
  `/etc/eks/bootstrap.sh prod --b64-cluster-ca $B64_CLUSTER_CA \\\n  --apiserver-endpoint "$API_SERVER_URL" ${flags}\n`;

export const bottlerocket = (setting = '') =>
  `[settings.kubernetes]\n"cluster-name" = "prod"\n${setting}\n[settings.host-containers.admin]\nuser-data = "${USER_DATA_SECRET}"\n`;
