// All that is kept of a Node's user data. Each value is parsed and written anew, so no other text can pass for one.
import { z } from 'zod';
import { formatAddress, parseAddress, parseRange } from '../../../model';
import { texts } from '../fields';

export const startup = z.object({
  /** Amazon Linux 2023's nodeadm, Amazon Linux 2's script, or Bottlerocket's settings. */
  format: z.enum(['nodeadm', 'bootstrap.sh', 'bottlerocket']),
  serviceCidr: z.string().optional(),
  /** Empty if the Node asks EKS. */
  clusterDns: texts,
  /** `kubeletFlag` is --cluster-dns, which overrules the format's own `setting`. */
  dnsFrom: z.enum(['kubeletFlag', 'setting', 'range', 'guess']).optional(),
});

export type Startup = z.output<typeof startup>;

/** Its message is one of a few fixed clauses, and never quotes the user data. */
export class UnreadableUserData extends Error {}

export const COMPUTED = 'its user data gives no plain range or DNS address, as when a script works them out at boot';

interface Given {
  range?: string;
  /** Addresses, or lists of them with commas. */
  setting?: readonly string[];
  kubeletFlag?: readonly string[];
}

function addressesIn(lists: readonly string[]): string[] {
  return lists
    .flatMap((list) => list.split(','))
    .map((text) => {
      const address = parseAddress(text.trim());
      if (!address) throw new UnreadableUserData(COMPUTED);
      return formatAddress(address);
    });
}

/** Amazon Linux edits the range's text, so 10.0.0.128/25 gives 10.0.0.10 and not the range's tenth address. */
const dnsDerivedFrom = (range: string): string =>
  range.includes(':') ? range.replace(/\/.*/, 'a') : range.replace(/\d+\/.*/, '10');

export function startupOf(format: Startup['format'], { range, setting = [], kubeletFlag = [] }: Given): Startup {
  const serviceCidr = range ? parseRange(range)?.cidr : undefined;
  const sources = [
    ['kubeletFlag', kubeletFlag],
    ['setting', setting],
    ['range', range ? [dnsDerivedFrom(range)] : []],
  ] as const;
  const [dnsFrom, given = []] = sources.find(([, values]) => values.length > 0) ?? [];
  return { format, serviceCidr, clusterDns: addressesIn(given), dnsFrom };
}
