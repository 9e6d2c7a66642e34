// Kubeconfig files, found and merged as kubectl does. The official client differs: it throws on a name that two files
// share, takes the last current-context and not the first, and falls back to localhost:8080.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { describeFileError, InputError } from '../../lambda/model';
import { decodeText } from '../../lambda/model/decode';
import { parseYaml, type YamlError } from '../../lambda/model/yaml';

const text = z.string().nullish();

const cluster = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': z.boolean().nullish(),
  'tls-server-name': text,
  'proxy-url': text,
  extensions: z.array(z.object({ name: text, extension: z.unknown() })).nullish(),
});

const exec = z.object({
  apiVersion: text,
  command: z.string(),
  args: z.array(z.coerce.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: z.coerce.string() })).nullish(),
  provideClusterInfo: z.boolean().nullish(),
});

const user = z.object({
  token: text,
  tokenFile: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': z.array(z.string()).nullish(),
  'as-user-extra': z.record(z.string(), z.array(z.string())).nullish(),
  exec: exec.nullish(),
  'auth-provider': z.object({ name: z.string(), config: z.object({ 'id-token': text }).nullish() }).nullish(),
});

const context = z.object({ cluster: text, user: text, namespace: text });

const kubeconfigFile = z.object({
  kind: z.literal('Config').nullish(),
  'current-context': text,
  clusters: z.array(z.object({ name: z.string(), cluster: cluster.nullish() })).nullish(),
  users: z.array(z.object({ name: z.string(), user: user.nullish() })).nullish(),
  contexts: z.array(z.object({ name: z.string(), context: context.nullish() })).nullish(),
});

/** An entry, and the folder that its relative paths start from. */
type WithFolder<Entry> = Entry & { folder: string };
export type KubeCluster = WithFolder<z.infer<typeof cluster>>;
export type KubeUser = WithFolder<z.infer<typeof user>>;
export type ExecPlugin = z.infer<typeof exec>;

export interface Kubeconfig {
  /** The files, for messages. */
  source: string;
  currentContext?: string;
  contexts: Map<string, z.infer<typeof context>>;
  clusters: Map<string, KubeCluster>;
  users: Map<string, KubeUser>;
}

export function readTextFile(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new InputError(`${file}: ${describeFileError(error)}`);
  }
}

function parseFile(file: string): z.infer<typeof kubeconfigFile> {
  const content = readTextFile(file);
  let document: unknown;
  try {
    document = parseYaml(content, { allowDuplicateKeys: true });
  } catch (error) {
    // The parser's own message may quote a token.
    const { line } = error as YamlError;
    const hint = content.includes('\u00a0') ? '; replace its non-breaking spaces with plain ones' : '';
    throw new InputError(`${file}${line ? `:${line}` : ''}: this kubeconfig is not valid YAML${hint}`);
  }
  const parsed = kubeconfigFile.safeParse(document ?? {});
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.');
  throw new InputError(`${file}: this is not a kubeconfig${field ? `: check "${field}"` : ''}`);
}

function findFiles(given: string | undefined, env: NodeJS.ProcessEnv): string[] {
  if (given !== undefined) return [given];
  const home = env.HOME ?? env.USERPROFILE;
  const inHome = home ? [join(home, '.kube', 'config')] : [];
  const candidates = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter).filter(Boolean) : inHome;
  const files = candidates.filter((file) => existsSync(file));
  if (files.length > 0) return files;
  const place = candidates.join(' or ') || '~/.kube/config';
  throw new InputError(`there is no kubeconfig at ${place}; give one with --kubeconfig or KUBECONFIG`);
}

/** The first file to define a name wins. */
export function loadKubeconfig(given: string | undefined, env: NodeJS.ProcessEnv): Kubeconfig {
  const files = findFiles(given, env);
  const merged: Kubeconfig = { source: files.join(', '), contexts: new Map(), clusters: new Map(), users: new Map() };
  const define = <Entry>(entries: Map<string, Entry>, name: string, entry: Entry): void => {
    if (!entries.has(name)) entries.set(name, entry);
  };
  for (const file of files) {
    const parsed = parseFile(file);
    const folder = dirname(resolve(file));
    merged.currentContext ??= parsed['current-context'] || undefined;
    for (const entry of parsed.contexts ?? []) define(merged.contexts, entry.name, entry.context ?? {});
    for (const entry of parsed.clusters ?? []) define(merged.clusters, entry.name, { ...entry.cluster, folder });
    for (const entry of parsed.users ?? []) define(merged.users, entry.name, { ...entry.user, folder });
  }
  return merged;
}
