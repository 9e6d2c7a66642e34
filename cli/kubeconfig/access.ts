import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ServerAccess } from '../../lambda/collect/kubernetes/https-transport';
import { InputError } from '../../lambda/model';
import type { Io } from '../io';
import type { LiveOptions } from '../options';
import { runExecPlugin } from './exec-plugin';
import { impersonationHeaders } from './impersonation';
import { type KubeCluster, type Kubeconfig, type KubeUser, readTextFile } from './load';

function pem(folder: string, data: string | null | undefined, file: string | null | undefined): string | undefined {
  if (data) return Buffer.from(data, 'base64').toString();
  return file ? readTextFile(resolve(folder, file)) : undefined;
}

const isUrl = (text: string, protocols: RegExp): boolean => URL.canParse(text) && protocols.test(text);

function tokenSource(user: KubeUser, cluster: KubeCluster, ca: string | undefined, io: Io): ServerAccess['token'] {
  const { folder, tokenFile, exec, username, password, 'auth-provider': provider } = user;
  if (username || password) return () => Promise.resolve({ login: `${username ?? ''}:${password ?? ''}` });
  // Refreshing an OIDC token would spend the refresh token that kubectl has saved.
  const token = user.token || provider?.config?.['id-token'];
  // As in kubectl, the token stands in for a file that is missing, and a client certificate for a plugin.
  if (tokenFile && (!token || existsSync(resolve(folder, tokenFile))))
    return () => Promise.resolve(readTextFile(resolve(folder, tokenFile)).trim());
  if (token) return () => Promise.resolve(token.trim());
  if (provider)
    return () => Promise.reject(new Error(`the auth-provider ${provider.name} needs an exec plugin in its place`));
  if (!exec || user['client-certificate'] || user['client-certificate-data']) return undefined;
  const clusterInfo = {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'proxy-url': cluster['proxy-url'],
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
  return (signal) => runExecPlugin(exec, { folder, cluster: clusterInfo, io, signal });
}

type ImpersonationFlags = Pick<LiveOptions, 'as' | 'asGroup' | 'asUid'>;

/** As in kubectl, each flag replaces only its own field. */
const withImpersonation = (user: KubeUser, { as, asGroup, asUid }: ImpersonationFlags): KubeUser => ({
  ...user,
  as: as ?? user.as,
  'as-groups': asGroup ?? user['as-groups'],
  'as-uid': asUid ?? user['as-uid'],
});

/** How to reach a context's cluster. Throws an InputError if the kubeconfig does not say. */
export function accessFor(
  config: Kubeconfig,
  contextName: string,
  io: Io,
  flags: ImpersonationFlags = {},
): ServerAccess {
  const wrong = (problem: string): InputError =>
    new InputError(`${config.source}: context "${contextName}" ${problem}`);
  const context = config.contexts.get(contextName);
  const cluster = config.clusters.get(context?.cluster ?? '');
  if (!cluster) throw wrong(`names the cluster "${context?.cluster ?? ''}", which is not defined`);
  const configured = context?.user ? config.users.get(context.user) : { folder: cluster.folder };
  if (!configured) throw wrong(`names the user "${context?.user ?? ''}", who is not defined`);
  const user = withImpersonation(configured, flags);

  const server = cluster.server ?? '';
  if (!isUrl(server, /^https?:\/\//i)) throw wrong('has no server URL that starts with https://');
  const proxy = cluster['proxy-url'] || undefined;
  if (proxy && !isUrl(proxy, /^(https?|socks5h?):\/\//))
    throw wrong('has a proxy-url that is not http, https or socks5');
  const ca = pem(cluster.folder, cluster['certificate-authority-data'], cluster['certificate-authority']);
  if (ca?.includes('-----BEGIN') === false) throw wrong('has a certificate authority that is not a PEM certificate');
  if ((user.username || user.password) && (user.token || user.tokenFile))
    throw wrong('has both a token and a password; keep one');
  const headers = impersonationHeaders(user);
  if (!user.as && Object.keys(headers).length > 0)
    throw wrong('impersonates a uid, groups or extras, but no user; give one with "as" or --as');
  return {
    server,
    ca,
    proxy,
    servername: cluster['tls-server-name'] || undefined,
    insecure: cluster['insecure-skip-tls-verify'] === true,
    cert: pem(user.folder, user['client-certificate-data'], user['client-certificate']),
    key: pem(user.folder, user['client-key-data'], user['client-key']),
    token: tokenSource(user, cluster, ca, io),
    headers,
  };
}
