// Amazon Linux 2 joins a cluster when a script calls /etc/eks/bootstrap.sh. Nothing is run here: only plain variables are followed.
import { flagValues, scriptWords } from '../../kinds/flags';
import { type Startup, startupOf, UnreadableUserData } from './startup';

const BOOTSTRAP = /\/eks\/bootstrap\.sh$/;
const COMMENT_LINE = /^[ \t]*#.*/gm;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::?-([^{}$]*))?\})/g;
const BEFORE_COMMAND = /^(export|readonly|sudo|exec|if|!|then|else|do|(\S*\/)?(env|bash|sh)|[^\s(=]+\))$/;
/** No address or list of flags is longer, and a variable that keeps doubling stops here. */
const LONGEST_VALUE = 16_384;

/** Stands for what only the running script could tell. */
const UNKNOWN = '$?';

interface Call {
  args: string[];
  /** The variables that bootstrap.sh inherits. */
  environment: Map<string, string>;
}

const commandsIn = (script: string): string[][] =>
  (script.replace(/\\\r?\n/g, ' ').match(/(?:"[^"]*"|'[^']*'|(?<!\S)#.*|[^\n;&|])+/g) ?? []).map(scriptWords);

/** The first call counts, since it starts the kubelet and a second would not restart it. */
function findCall(scripts: readonly string[]): Call | undefined {
  const variables = new Map<string, string>();
  const exported = new Set<string>();
  const expand = (word: string): string => {
    const value = word.replace(
      VARIABLE,
      (_, bare?: string, braced?: string, fallback?: string) =>
        variables.get(bare ?? braced ?? '') ?? fallback ?? UNKNOWN,
    );
    return value.length > LONGEST_VALUE || value.includes('`') ? UNKNOWN : value;
  };
  // For each open `if` or `case`, the variables set within it. Once it ends, nothing shows which branch was taken.
  const branches: Set<string>[] = [];
  for (const words of scripts.flatMap(commandsIn)) {
    const keyword = words.find((word) => !['then', 'else', 'do'].includes(word));
    if (keyword === 'if' || keyword === 'case') branches.push(new Set());
    if (keyword === 'fi' || keyword === 'esac') for (const name of branches.pop() ?? []) variables.set(name, UNKNOWN);
    const start = words.findIndex(
      (word) => !BEFORE_COMMAND.test(word) && !word.startsWith('-') && !ASSIGNMENT.test(word),
    );
    const isCall = BOOTSTRAP.test(words[start] ?? '');
    for (const word of start < 0 ? words : words.slice(0, start)) {
      const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
      if (!name) continue;
      variables.set(name, expand(value));
      branches.at(-1)?.add(name);
      if (isCall || words[0] === 'export') exported.add(name);
    }
    if (!isCall) continue;
    // A variable may hold several arguments, and the kubelet's flags come as one.
    const args = words.slice(start + 1).flatMap((word) => expand(word).split(/\s+/));
    return { args, environment: new Map([...variables].filter(([name]) => exported.has(name))) };
  }
  return undefined;
}

/** An unknown word that is no flag's value may be any flag. The first word is the cluster's name. */
const mayHideFlags = (args: readonly string[]): boolean =>
  args.some((word, index) => index > 0 && word.startsWith('$') && !/^--[\w-]+$/.test(args[index - 1] ?? ''));

/** Undefined if no script calls bootstrap.sh. */
export function bootstrapStartup(scripts: readonly string[], vpcCidrs?: readonly string[]): Startup | undefined {
  const call = findCall(scripts);
  if (!call) return undefined;
  const { args, environment } = call;
  const given = (flag: string, variable: string): string | undefined => {
    const value = flagValues(args, flag).at(-1) ?? environment.get(variable);
    return value && !value.startsWith('--') ? value : undefined;
  };
  // Without both of these the script asks EKS, and takes the range from the answer.
  const asksEks = !given('b64-cluster-ca', 'B64_CLUSTER_CA') || !given('apiserver-endpoint', 'APISERVER_ENDPOINT');
  const range = given('service-ipv6-cidr', 'SERVICE_IPV6_CIDR') ?? given('service-ipv4-cidr', 'SERVICE_IPV4_CIDR');
  const dns = given('dns-cluster-ip', 'DNS_CLUSTER_IP');
  const told = startupOf('bootstrap.sh', {
    range: asksEks ? undefined : range,
    setting: dns ? [dns] : [],
    kubeletFlag: flagValues(args, 'cluster-dns'),
  });
  if (told.dnsFrom === 'kubeletFlag') return told;

  // A script that writes the kubelet's configuration itself overrules whatever bootstrap.sh was given.
  const mentions = (setting: RegExp): boolean =>
    scripts.some((script) => setting.test(script.replace(COMMENT_LINE, '')));
  const mayBeGivenAddress = !dns && !asksEks && (mayHideFlags(args) || mentions(/DNS_CLUSTER_IP|--cluster-dns/));
  if (mayBeGivenAddress || mentions(/clusterDNS/))
    throw new UnreadableUserData('its user data may set a DNS address in a way that svcaudit cannot follow');
  if (told.dnsFrom || asksEks) return told;
  if (!vpcCidrs)
    throw new UnreadableUserData("bootstrap.sh guesses its DNS address from the VPC's ranges, which were not read");
  const guess = vpcCidrs.some((cidr) => cidr.startsWith('10.')) ? '172.20.0.10' : '10.100.0.10';
  return { ...told, clusterDns: [guess], dnsFrom: 'guess' };
}
