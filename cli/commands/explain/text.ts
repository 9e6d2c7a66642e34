import type { Explanation } from '../../../lambda/explain';
import type { Fact, Link, Mark } from '../../../lambda/explain/link';
import { type AuditFinding, listOf, printable, qualifiedName } from '../../../lambda/model';
import { fixLines, heading, prose } from '../../../lambda/report/formats/plain';
import { objectLabel } from '../../../lambda/report/summary/names';
import type { LinkName } from '../../../lambda/rules/rule';
import type { Screen } from '../../one-cluster/print';

const MOST_FACTS = 15;
const MOST_EVENTS = 5;

const TITLES: Record<LinkName, string> = {
  range: 'Service range',
  dns: 'DNS',
  proxy: 'kube-proxy',
  policy: 'Network policy',
  clusterIp: 'ClusterIP',
  selector: 'Selector',
  ports: 'Ports',
  endpoints: 'Endpoints',
  dependents: 'Dependents',
  edge: 'Edge',
  variables: 'Variables',
};
const SIGNS: Record<Mark, string> = { ok: '+', wrong: 'x', doubtful: '!', unknown: '?', info: '-' };
const STATUSES: Record<Link['status'], [word: string, mark: Mark]> = {
  ok: ['ok', 'ok'],
  broken: ['BROKEN', 'wrong'],
  doubtful: ['worth a look', 'doubtful'],
  unknown: ['not fully seen', 'unknown'],
};

const tintOf = (mark: Mark, { paint }: Screen): ((text: string) => string) =>
  ({ ok: paint.clear, wrong: paint.high, doubtful: paint.medium, unknown: paint.incomplete, info: paint.faint })[mark];

function factLines({ mark, text }: Fact, screen: Screen): string[] {
  return prose('    ', text, screen).map((line, index) =>
    index === 0 ? `  ${tintOf(mark, screen)(SIGNS[mark])}${line.slice(3)}` : line,
  );
}

const restLines = (count: number): string[] => (count > 0 ? [`    and ${count} more, which --format json lists`] : []);

function variableLines({ variables }: Explanation, { paint }: Screen): string[] {
  const rows = variables.map(({ name, value, from, shouldBe }) => ({
    setting: printable(`${name}=${value}`),
    from,
    shouldBe,
  }));
  const width = Math.max(0, ...rows.map(({ setting }) => setting.length));
  return rows.flatMap(({ setting, from, shouldBe }) => [
    `    ${setting.padEnd(width)}  ${paint.faint(`from ${from}`)}`,
    ...(shouldBe ? [`      ${paint.high(`should be ${printable(shouldBe)}`)}`] : []),
  ]);
}

function linkLines(link: Link, explanation: Explanation, screen: Screen): string[] {
  const [word, mark] = STATUSES[link.status];
  const status = link.name === explanation.breaksAt ? `${word}  <-- the chain breaks here` : word;
  return [
    `${screen.paint.strong(TITLES[link.name].padEnd(14))} ${tintOf(mark, screen)(status)}`,
    ...(link.name === 'variables' ? variableLines(explanation, screen) : []),
    ...link.facts.slice(0, MOST_FACTS).flatMap((fact) => factLines(fact, screen)),
    ...restLines(link.facts.length - MOST_FACTS),
  ];
}

function eventLines({ events = [] }: Explanation, screen: Screen): string[][] {
  const lines = events
    .slice(0, MOST_EVENTS)
    .flatMap(({ reason, message, lastSeen }) =>
      factLines({ mark: 'doubtful', text: `${reason}${lastSeen ? `, last at ${lastSeen}` : ''}: ${message}` }, screen),
    );
  return events.length > 0
    ? [[screen.paint.strong('Warning events'), ...lines, ...restLines(events.length - MOST_EVENTS)]]
    : [];
}

function findingLines(
  { severity, object, rule, message, fix, suppressed, causedBy }: AuditFinding,
  screen: Screen,
): string[] {
  return [
    heading(severity, objectLabel(object), rule, screen),
    ...prose('  ', message, screen),
    ...(suppressed ? prose('  ', `Reports leave this out: ${suppressed.reason}`, screen) : []),
    ...(causedBy ? ['  It follows from another finding here, so mend that one.'] : fixLines(fix, screen)),
  ];
}

function verdictLines({ chain, breaksAt }: Explanation, screen: Screen): string[] {
  const titles = (status: Link['status']): string =>
    listOf(
      chain.filter((link) => link.status === status).map(({ name }) => TITLES[name]),
      Infinity,
    );
  const [doubtful, unknown] = [titles('doubtful'), titles('unknown')];
  const sentences = [
    breaksAt
      ? `The chain breaks at: ${TITLES[breaksAt]}.`
      : unknown
        ? 'No break in what was seen.'
        : 'The chain holds.',
    doubtful && `Worth a look: ${doubtful}.`,
    unknown && `Not fully seen: ${unknown}.`,
  ];
  const mark = breaksAt ? 'wrong' : doubtful || unknown ? 'doubtful' : 'ok';
  return prose('', sentences.filter(Boolean).join(' '), screen).map(tintOf(mark, screen));
}

export function renderExplanation(explanation: Explanation, screen: Screen): string[][] {
  const { cluster, service, client, chain } = explanation;
  const title = `Service ${qualifiedName(service)}${service.type ? ` (${service.type})` : ''} in ${cluster}${client ? `, from ${qualifiedName(client)}` : ''}`;
  const causesFirst = chain
    .flatMap(({ findings }) => findings)
    .sort((a, b) => Number(Boolean(a.causedBy)) - Number(Boolean(b.causedBy)));
  return [
    [screen.paint.strong(printable(title))],
    ...chain.map((link) => linkLines(link, explanation, screen)),
    ...eventLines(explanation, screen),
    ...causesFirst.map((finding) => findingLines(finding, screen)),
    verdictLines(explanation, screen),
  ];
}
