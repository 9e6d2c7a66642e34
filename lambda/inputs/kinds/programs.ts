// What a Pod's programs are told by their variables and arguments.
import { z } from 'zod';
import type { Complete } from '../declaration';
import { type Maybe, message, repeated, text, type ValueOf, word } from '../wire';
import { commandWords } from './flags';
import { hostsIn, namedHost, type Setting } from './host-names';
import { kubeProxyFlags, kubeProxyFlagsIn } from './kube-proxy-flags';
import { listenAddress, listenAddressesIn } from './listen-addresses';
import { namesSecret } from './setting-names';

export const PROGRAM_FIELDS = {
  name: [1, word],
  command: [3, repeated(text)],
  args: [4, repeated(text)],
  env: [7, repeated(message({ name: [1, word], value: [2, text] }))],
} as const;
const container = message(PROGRAM_FIELDS);

export const HOST_ALIASES = [23, repeated(message({ hostnames: [2, repeated(word)] }))] as const;

export const programsSpec = message({
  containers: [2, repeated(container)],
  initContainers: [20, repeated(container)],
  hostAliases: HOST_ALIASES,
});

export const programs = z.lazy(() =>
  z.object({
    /** The hosts that they name, but for those that the Pod's own hosts file answers. */
    hosts: namedHost.array(),
    listens: listenAddress.array(),
    kubeProxy: kubeProxyFlags.optional(),
  }),
);
export type Programs = z.infer<typeof programs>;

const wordsOf = ({ command, args }: ValueOf<typeof container>): string[] =>
  commandWords([...(command ?? []), ...(args ?? [])]);

/** Without a command the image says what runs, and the container's name is the only sign of that here. */
const commandLineOf = (raw: ValueOf<typeof container>): string[] =>
  raw.command?.length || !raw.args?.length ? wordsOf(raw) : [raw.name ?? '', ...wordsOf(raw)];

/** Leaves out each word that follows a mention of a secret, as in `--password X`, even if it looks like a flag. */
function argumentsOf(container: string, words: string[]): Setting[] {
  const isSecret = words.map((_, at) => /^[\w.-]+:?$/.test(words[at - 1] ?? '') && namesSecret(words[at - 1] ?? ''));
  return words.flatMap((argument, at) => {
    if (isSecret[at]) return [];
    const [, flag, value = argument] = /^(-[\w.-]+)=(.*)$/s.exec(argument) ?? [];
    const before = isSecret[at - 1] ? undefined : /^-[\w.-]+$/.exec(words[at - 1] ?? '')?.[0];
    return { container, name: flag ?? before ?? '', value };
  });
}

function settingsOf(raw: ValueOf<typeof container>): Setting[] {
  const name = raw.name ?? '';
  const fromVariables = (raw.env ?? []).map((each) => ({
    container: name,
    name: each.name ?? '',
    value: each.value ?? '',
  }));
  return [...fromVariables, ...argumentsOf(name, wordsOf(raw))];
}

export function programsOf(spec: Maybe<ValueOf<typeof programsSpec>>): Complete<Programs> {
  const containers = [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
  const settings = containers.flatMap(settingsOf);
  const aliases = (spec?.hostAliases ?? []).flatMap(({ hostnames }) => hostnames ?? []);
  return {
    hosts: settings.flatMap(hostsIn).filter(({ host }) => !aliases.includes(host)),
    listens: listenAddressesIn((spec?.containers ?? []).flatMap(settingsOf)),
    kubeProxy: (spec?.containers ?? []).map((each) => kubeProxyFlagsIn(commandLineOf(each))).find(Boolean),
  };
}
