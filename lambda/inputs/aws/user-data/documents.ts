// The user data that is a document: nodeadm's NodeConfig, Bottlerocket's settings, and the scripts within a cloud-config.
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { parseYaml } from '../../../model/yaml';
import { flagValues } from '../../kinds/flags';
import { texts } from '../fields';
import { type Startup, startupOf } from './startup';

const nodeConfig = z.object({
  spec: z
    .object({
      cluster: z.object({ cidr: z.string().nullish() }).nullish(),
      kubelet: z
        .object({ config: z.object({ clusterDNS: texts.nullish() }).nullish(), flags: texts.nullish() })
        .nullish(),
    })
    .nullish(),
});

const bottlerocket = z.object({
  settings: z.object({ kubernetes: z.object({ 'cluster-dns-ip': z.string().or(texts).optional() }).optional() }),
});

const cloudConfig = z.object({
  write_files: z.array(z.object({ content: z.string().optional(), encoding: z.string().optional() })).nullish(),
  runcmd: z.array(z.unknown()).nullish(),
});

export const isNodeConfig = (text: string): boolean =>
  !text.startsWith('#!') && !isCloudConfig(text) && /\bkind"?: *["']?NodeConfig\b/.test(text);

export const isCloudConfig = (text: string): boolean => text.startsWith('#cloud-config');

export const isBottlerocket = (text: string): boolean =>
  !text.startsWith('#!') && /^[ \t]*\[?[ \t]*"?settings"?[.\]]/m.test(text);

/** nodeadm merges them in order: a later value replaces an earlier one, and the kubelet's flags add up. */
export function nodeadmStartup(documents: readonly string[]): Startup {
  // A part often ends with a separator, which would make it two YAML documents.
  const specs = documents
    .flatMap((text) => text.split(/^---[ \t]*$/m))
    .filter(isNodeConfig)
    .flatMap((text) => nodeConfig.parse(parseYaml(text, { allowDuplicateKeys: true })).spec ?? []);
  const flags = specs.flatMap(({ kubelet }) => kubelet?.flags ?? []).flatMap((flag) => flag.split(/\s+/));
  return startupOf('nodeadm', {
    range: specs.findLast(({ cluster }) => cluster?.cidr)?.cluster?.cidr ?? undefined,
    setting: specs.findLast(({ kubelet }) => kubelet?.config?.clusterDNS)?.kubelet?.config?.clusterDNS ?? [],
    kubeletFlag: flagValues(flags, 'cluster-dns'),
  });
}

export function bottlerocketStartup(text: string): Startup {
  const { kubernetes } = bottlerocket.parse(parseToml(text)).settings;
  return startupOf('bottlerocket', { setting: [kubernetes?.['cluster-dns-ip'] ?? []].flat() });
}

/** Files of variables come before the scripts that read them, as eksctl writes both. */
export function scriptsInCloudConfig(text: string): string[] {
  const { write_files: files, runcmd } = cloudConfig.parse(parseYaml(text, { allowDuplicateKeys: true }));
  const contents = (files ?? []).map(({ content = '', encoding = '' }) =>
    /^(b64|base64)$/.test(encoding) ? Buffer.from(content, 'base64').toString() : content,
  );
  const isScript = (content: string): number => Number(content.startsWith('#!'));
  return [
    ...contents.sort((a, b) => isScript(a) - isScript(b)),
    ...(runcmd ?? []).map((command) => [command].flat().join(' ')),
  ];
}
