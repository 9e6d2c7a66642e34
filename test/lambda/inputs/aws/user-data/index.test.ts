import { gzipSync } from 'node:zlib';
import { startupFrom } from '../../../../../lambda/inputs/aws/user-data';
import { al2, al2023, bottlerocket, multipart, nodeConfig, USER_DATA_SECRET } from '../../../../support/user-data';

const base64 = (data: string | Buffer) => Buffer.from(data).toString('base64');
const read = (data: string | Buffer, vpcCidrs = ['192.168.0.0/16']) => startupFrom(base64(data), vpcCidrs);

async function told(data: string | Buffer, vpcCidrs?: string[]) {
  const result = await read(data, vpcCidrs);
  expect(JSON.stringify(result)).not.toContain('hunter2');
  if ('unread' in result) return 'unread';
  const { serviceCidr, clusterDns, dnsFrom } = result.startup;
  return [serviceCidr, clusterDns.join(), dnsFrom].filter(Boolean).join(' ') || 'asks EKS';
}

const RANGE = '172.20.0.0/16';
const FROM_RANGE = `${RANGE} 172.20.0.10 range`;
const PLAIN = nodeConfig(RANGE);

test.each([
  ['alone', PLAIN, FROM_RANGE],
  ['as JSON', JSON.stringify({ kind: 'NodeConfig', spec: { cluster: { cidr: RANGE } } }), FROM_RANGE],
  ['in a part', al2023(PLAIN), FROM_RANGE],
  ['with CRLF', al2023(PLAIN).replaceAll('\n', '\r\n'), FROM_RANGE],
  ['gzipped', gzipSync(al2023(PLAIN)), FROM_RANGE],
  ['gzipped and in base64 again', base64(gzipSync(al2023(PLAIN))), FROM_RANGE],
  ['in a gzipped part', al2023(base64(gzipSync(PLAIN))), FROM_RANGE],
  [
    'in an encoded part',
    multipart(['application/node.eks.aws', base64(PLAIN), 'Content-Transfer-Encoding: base64\n']),
    FROM_RANGE,
  ],
  ['for IPv6', nodeConfig('fd12:3456::/108'), 'fd12:3456::/108 fd12:3456::a range'],
  ['whose later part wins', al2023(nodeConfig('10.100.0.0/16'), PLAIN, nodeConfig()), FROM_RANGE],
  [
    'with clusterDNS',
    al2023(nodeConfig(undefined, { config: { clusterDNS: ['10.0.0.10'] } }), PLAIN),
    `${RANGE} 10.0.0.10 setting`,
  ],
  [
    'with a flag over that',
    nodeConfig(RANGE, { config: { clusterDNS: ['10.0.0.10'] }, flags: ['--cluster-dns=10.1.0.10'] }),
    `${RANGE} 10.1.0.10 kubeletFlag`,
  ],
])('a NodeConfig %s', async (_, data, expected) => expect(await told(data)).toBe(expected));

const cloudConfig = `#cloud-config
runcmd:
  - [/var/lib/cloud/scripts/join.sh]
write_files:
  - content: ${JSON.stringify(al2('--dns-cluster-ip "${CLUSTER_DNS}"', 'CLUSTER_DNS="${CLUSTER_DNS:-}"'))}
  - content: CLUSTER_DNS=10.100.0.10
`;

test.each([
  ['given a range', al2(`--service-ipv4-cidr ${RANGE}`), FROM_RANGE],
  ['given a range that starts within a /24', al2('--service-ipv4-cidr 10.0.0.128/25'), '10.0.0.128/25 10.0.0.10 range'],
  ['given an address in a variable', al2('--dns-cluster-ip $K8S_DNS', 'K8S_DNS=10.100.0.10'), '10.100.0.10 setting'],
  ['given two addresses', al2("--dns-cluster-ip '169.254.20.10,10.100.0.10'"), '169.254.20.10,10.100.0.10 setting'],
  ['given flags in a variable', al2('$EXTRA', `EXTRA="--service-ipv4-cidr ${RANGE}"`), FROM_RANGE],
  ['given an exported range', al2('', `export SERVICE_IPV4_CIDR=${RANGE}`), FROM_RANGE],
  [
    'given a flag for the kubelet',
    al2("--kubelet-extra-args '--max-pods=9 --cluster-dns=10.1.0.10'"),
    '10.1.0.10 kubeletFlag',
  ],
  [
    'after a comment and a patch',
    al2('--dns-cluster-ip 10.2.0.10', "# /etc/eks/bootstrap.sh isn't called; no\nsed -i s/a/b/ /etc/eks/bootstrap.sh"),
    '10.2.0.10 setting',
  ],
  [
    'in a later part',
    multipart(['text/x-shellscript', '#!/bin/sh\ntrue'], ['text/x-shellscript', al2(`--service-ipv4-cidr ${RANGE}`)]),
    FROM_RANGE,
  ],
  ['in a gzipped cloud-config', gzipSync(cloudConfig), '10.100.0.10 setting'],
  ['without the endpoint', `#!/bin/bash\nsudo /etc/eks/bootstrap.sh prod --service-ipv4-cidr ${RANGE}`, 'asks EKS'],
  ['given nothing', al2("--kubelet-extra-args '--max-pods=9'"), '10.100.0.10 guess'],
  ['given an address from a command', al2('--dns-cluster-ip $DNS', 'DNS=$(lookup 10.9.0.10)'), 'unread'],
  ['given flags from elsewhere', al2('$FROM_THE_IMAGE'), 'unread'],
  ['beside an edit of the kubelet', al2('', 'jq .clusterDNS=1 config.json'), 'unread'],
  ['given an address that an edit overrules', `${al2('--dns-cluster-ip 10.2.0.10')}jq .clusterDNS=1 a.json`, 'unread'],
  ['beside a comment on the kubelet', al2('--dns-cluster-ip 10.2.0.10', '# Sets clusterDNS.'), '10.2.0.10 setting'],
  ['given a range and flags from elsewhere', al2(`$FROM_THE_IMAGE --service-ipv4-cidr ${RANGE}`), 'unread'],
  ...[
    'if is_prod; then DNS=10.2.0.10; else DNS=10.3.0.10; fi',
    'DNS=10.2.0.10\nif is_prod\nthen\n  if true; then DNS=10.3.0.10; fi\nfi',
    'DNS=10.2.0.10\ncase $STAGE in\n  prod) DNS=10.3.0.10 ;;\nesac',
  ].map((before) => ['given an address that a branch chose', al2('--dns-cluster-ip $DNS', before), 'unread']),
  ['within a branch', `${al2('--dns-cluster-ip $DNS', 'if true; then\nDNS=10.2.0.10')}fi`, '10.2.0.10 setting'],
  [
    'beside a NodeConfig that only tunes the kubelet',
    multipart(['application/node.eks.aws', nodeConfig()], ['text/x-shellscript', al2(`--service-ipv4-cidr ${RANGE}`)]),
    FROM_RANGE,
  ],
  [
    'in a part with no blank line after its header, as EKS writes it',
    multipart(['text/x-shellscript', al2('--dns-cluster-ip $DNS', 'DNS=10.2.0.10')]).replace('\n\n#!', '\n#!'),
    '10.2.0.10 setting',
  ],
  [
    'after a redirection of all output, as Karpenter writes it',
    al2("--dns-cluster-ip '10.2.0.10'", 'exec > >(tee /var/log/boot.log|logger -s 2>/dev/console) 2>&1'),
    '10.2.0.10 setting',
  ],
])('bootstrap.sh %s', async (_, data, expected) => expect(await told(data)).toBe(expected));

test("bootstrap.sh's guess follows the VPC, and is unknown without it", async () => {
  expect(await told(al2(''), ['192.168.0.0/16', '10.3.0.0/16'])).toBe('172.20.0.10 guess');
  expect(await startupFrom(base64(al2('')))).toEqual({ unread: expect.stringContaining("VPC's ranges") });
});

test.each([
  [bottlerocket('"cluster-dns-ip" = "10.100.0.10"'), '10.100.0.10 setting'],
  [gzipSync(bottlerocket("cluster-dns-ip = [\n'169.254.20.10',\n'10.100.0.10']")), '169.254.20.10,10.100.0.10 setting'],
  ['settings.kubernetes.cluster-dns-ip = "10.100.0.10"', '10.100.0.10 setting'],
  [bottlerocket('# cluster-dns-ip = "10.100.0.10"'), 'asks EKS'],
])('Bottlerocket %#', async (data, expected) => expect(await told(data)).toBe(expected));

test.each([
  ['nothing', ''],
  ['another script', `#!/bin/sh\njoin ${USER_DATA_SECRET}`],
  ['a NodeConfig without a range', al2023(nodeConfig())],
  ['broken YAML', `${PLAIN}  : [${USER_DATA_SECRET}`],
  ['broken TOML', bottlerocket(`key = ${USER_DATA_SECRET}`)],
  ['a secret as the range', nodeConfig(USER_DATA_SECRET)],
  ['a secret as the address', al2(`--dns-cluster-ip ${USER_DATA_SECRET}`)],
  ['cut gzip', gzipSync(PLAIN).subarray(0, 30)],
  ['gzip that grows too large', gzipSync(`${PLAIN}#${' '.repeat(1e6)}`)],
  ['a variable that keeps doubling', al2('--dns-cluster-ip $A', `A=1\n${'A=$A$A\n'.repeat(60)}`)],
])('%s is unread, and is not quoted', async (_, data) => expect(await told(data)).toBe('unread'));
