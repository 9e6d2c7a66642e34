import type { CSSProperties, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { type ClusterReport, figure, listOf, memoize, type NetworkMap, unique } from '../../../model';
import { isPresent, wasRead } from '../../summary/verdict';
import { type AddressLayout, beginsRange, type Block, type LaneName, layOut, type Span } from '../address-layout';
import { Empty, Section } from '../parts/labels';
import { PagedCards } from '../parts/paged';
import { ClusterName } from './rule-map';

type ServiceRangeUsage = NetworkMap['service'][number];

const LANE_NAMES: Record<LaneName, string> = {
  service: 'Services',
  pod: 'Pods',
  node: 'Nodes',
  vpc: 'VPC',
  routes: 'Routes',
};
const MOST_UNFOLDED = 3;
const OVERLAP_RULES = ['service-range-overlap', 'service-range-route-overlap'];

const shareOf = ({ used, size }: ServiceRangeUsage): number => Math.min(1, used / size);
const percent = (share: number): string => `${share * 100}%`;
const placed = ({ start, end }: Span): CSSProperties => ({ left: percent(start), width: percent(end - start) });

/** Overlaps first, then the fullest. The findings tell the overlaps, since parsing every cluster's ranges is slow. */
const urgencyOf = memoize(
  ({ findings, network }: ClusterReport): number =>
    Number(findings.some(({ rule }) => OVERLAP_RULES.includes(rule))) +
    Math.max(-1, ...(network?.service.map(shareOf) ?? [])),
);

function Fullness({ use }: { use: ServiceRangeUsage }): VNode {
  const { cidr, used, size } = use;
  const share = shareOf(use);
  const whole = size > Number.MAX_SAFE_INTEGER ? size.toExponential(1) : figure(size);
  return (
    <p class="fullness row small">
      <code>{cidr}</code>
      <span class="meter" aria-hidden="true">
        {used > 0 && <i style={{ width: percent(share) }} />}
      </span>
      <span>
        <b>{used > 0 && share < 0.01 ? '<1' : Math.floor((used * 100) / size)}% full</b>, {figure(used)} of {whole}
      </span>
    </p>
  );
}

interface Searched {
  /** The words of the search. */
  words: string[];
}

/** A long list is folded, with the ranges that the reader searched for at its head. */
function Cidrs({ cidrs, words }: Searched & { cidrs: string[] }): VNode {
  const sought = cidrs.filter((cidr) => words.some((word) => beginsRange(word, cidr)));
  const ordered = unique([...sought, ...cidrs]);
  if (ordered.length <= MOST_UNFOLDED) return <code>{listOf(ordered)}</code>;
  const [head, rest] = [ordered.slice(0, MOST_UNFOLDED - 1), ordered.slice(MOST_UNFOLDED - 1)];
  return (
    <div>
      <code>{head.join(', ')}</code>
      <details>
        <summary>and {figure(rest.length)} more</summary>
        <code>{rest.join(', ')}</code>
      </details>
    </div>
  );
}

function Lanes({ layout: { family, lanes, shared }, words }: Searched & { layout: AddressLayout }): VNode {
  const named = (isWanted: (block: Block, lane: LaneName) => boolean): string[] =>
    lanes.flatMap(({ name, blocks }) =>
      blocks.filter((block) => isWanted(block, name)).map(({ cidr }) => `${cidr} (${LANE_NAMES[name]})`),
    );
  const colliding = named(({ collides }) => collides);
  const rounded = named(({ collides, isDrawnOver }, lane) => isDrawnOver && !collides && lane !== 'routes');
  return (
    <>
      <div class="lanes quiet small" role="group" aria-label={`${family} ranges`}>
        {lanes.map(({ name, blocks }) => (
          <>
            <span>{LANE_NAMES[name]}</span>
            <span class="track" aria-hidden="true">
              {blocks.map((block) => (
                <i class={`block ${name}`} style={placed(block)} />
              ))}
              {(name === 'service' || blocks.some(({ collides }) => collides)) &&
                shared.map((span) => <i class="shared" style={placed(span)} />)}
            </span>
            <Cidrs cidrs={blocks.map(({ cidr }) => cidr)} words={words} />
          </>
        ))}
      </div>
      {colliding.length > 0 && (
        <p class="collision small">
          <b>Overlap:</b> the service range shares addresses with {listOf(colliding, Infinity)}.
        </p>
      )}
      {rounded.length > 0 && (
        <p class="collision quiet small">
          Once rounded, {listOf(rounded, Infinity)} {rounded.length > 1 ? 'reach' : 'reaches'} over the service range.
          No finding names an address that they share.
        </p>
      )}
    </>
  );
}

/** Why the lack of an overlap on this map proves nothing. */
function doubtOf(cluster: ClusterReport): string | undefined {
  if (!cluster.network) return 'Its ranges were not read.';
  if (!wasRead(cluster)) return 'These ranges are from the last run that could read it.';
  if (cluster.network.service.length === 0) return 'Its service range is not known, so no overlap can be shown.';
  const isSkipped = cluster.skipped.some(({ rule }) => OVERLAP_RULES.includes(rule));
  return isSkipped ? 'Some of its ranges were not read, so an overlap may be missing here.' : undefined;
}

const hasEveryService = ({ namespaces, unread }: ClusterReport): boolean =>
  namespaces === undefined && !unread.some(({ input }) => input === 'services');

function AddressMap({ cluster, words }: Searched & { cluster: ClusterReport }): VNode {
  const { network, findings } = cluster;
  const layouts = useMemo(() => (network ? layOut(network, findings) : []), [network, findings]);
  const doubt = doubtOf(cluster);
  return (
    <div class="card addresses">
      <h3>
        <ClusterName cluster={cluster} />
      </h3>
      {doubt && <p class="notice">{doubt}</p>}
      {hasEveryService(cluster) ? (
        network?.service.map((use) => <Fullness use={use} />)
      ) : (
        <p class="notice">Not every Service was read, so the range's fullness is not known.</p>
      )}
      {layouts.map((layout) => (
        <Lanes layout={layout} words={words} />
      ))}
    </div>
  );
}

export function AddressMaps({ clusters, search = '' }: { clusters: readonly ClusterReport[]; search?: string }): VNode {
  const words = search.toLowerCase().split(/\s+/);
  const ordered = useMemo(() => clusters.filter(isPresent).sort((a, b) => urgencyOf(b) - urgencyOf(a)), [clusters]);
  return (
    <Section
      id="addresses"
      title="Address map"
      lead="Overlaps first, then the fullest. Not to scale. Pod and node addresses are rounded out to whole blocks."
    >
      {ordered.length === 0 && <Empty>No cluster to show.</Empty>}
      <PagedCards items={ordered} size={6} noun="address maps">
        {(cluster) => <AddressMap key={cluster.id} cluster={cluster} words={words} />}
      </PagedCards>
    </Section>
  );
}
