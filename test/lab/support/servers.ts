// The command line of each server. Files are named relative to the control plane's folder, where the servers run, so
// a recorded cluster holds no path of the machine that recorded it.
import { join } from 'node:path';
import { tool } from './install';
import { freePort } from './network';
import { startDaemon } from './processes';

/** Flags without their dashes. `undefined` drops one that the lab would pass. */
export type Flags = Record<string, string | number | boolean | undefined>;

export const toArguments = (flags: Flags) =>
  Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));

const goEnv = () => ({ GOGC: process.env.GOGC });

/** ETCD names a program to run in place of conda-forge's, which is too old for consistent reads from the watch cache. */
export const etcdProgram = async () => process.env.ETCD ?? tool('etcd');

export async function startEtcd(dir: string) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const peerUrl = `http://127.0.0.1:${await freePort()}`;
  const args = toArguments({
    'data-dir': 'etcd',
    'listen-client-urls': url,
    'advertise-client-urls': url,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
    'unsafe-no-fsync': true,
  });
  const isReady = async () => (await fetch(`${url}/health`)).ok;
  return { url, daemon: await startDaemon(await etcdProgram(), args, { cwd: dir, env: goEnv(), isReady }) };
}

interface Settings {
  programs: string;
  dir: string;
  serviceCidr: string;
}

export function startApiServer(
  settings: Settings & { port: number; etcdUrl: string; isReady: () => Promise<boolean> },
  flags: Flags,
) {
  const { programs, dir, serviceCidr, port, etcdUrl, isReady } = settings;
  const args = toArguments({
    'service-cluster-ip-range': serviceCidr,
    'etcd-servers': etcdUrl,
    'bind-address': '127.0.0.1',
    'secure-port': port,
    // A documentation address of the first range's family. It is only written into default/kubernetes's endpoints.
    'advertise-address': /^[^,]*:/.test(serviceCidr) ? '2001:db8::10' : '192.0.2.10',
    'tls-cert-file': 'apiserver.crt',
    'tls-private-key-file': 'apiserver.key',
    'client-ca-file': 'ca.crt',
    'token-auth-file': 'tokens.csv',
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': 'sa.key',
    'service-account-signing-key-file': 'sa.key',
    // Both wait for controllers that the lab does not run.
    'disable-admission-plugins': 'ServiceAccount,TaintNodesByCondition',
    ...flags,
  });
  return startDaemon(join(programs, 'kube-apiserver'), args, { cwd: dir, env: goEnv(), isReady });
}

export function startControllerManager(settings: Settings & { controllers: string[] }, flags?: Flags) {
  const args = toArguments({
    'service-cluster-ip-range': settings.serviceCidr,
    controllers: settings.controllers.join(','),
    kubeconfig: 'admin.conf',
    'leader-elect': false,
    'secure-port': 0,
    'kube-api-qps': 2000,
    'kube-api-burst': 4000,
    ...flags,
  });
  return startDaemon(join(settings.programs, 'kube-controller-manager'), args, {
    cwd: settings.dir,
    env: goEnv(),
    isReady: (log) => log.includes('Caches are synced'),
  });
}
