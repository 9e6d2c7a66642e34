// A message in one line: that most clusters were unread if they were, then what is new, then the rest of the verdict.
import { figure, groupBy, memoize, qualifiedName } from '../../model';
import type { NotifyRoute } from '../../settings/notify';
import type { Digest } from '../summary/digest';
import { isNews } from '../summary/occurrences';
import { hasSpread, type Problem } from '../summary/problems';
import { recheckClause } from '../summary/recheck';
import { isMostlyUnread, newsCounts, type Verdict } from '../summary/verdict';

const MAX_SUBJECT = 99;
const MOST_KINDS_OF_NEWS = 2;
/** SNS refuses a subject that is not ASCII, and chat would make a link of a name with a dot. */
const PLAIN_NAME = /^[a-z\d/-]{1,60}$/;

interface Topic {
  route?: NotifyRoute;
  digest: Digest;
  annotated: readonly string[];
}

const counted = (problems: readonly Problem[], kindOf: (problem: Problem) => string): string[] =>
  [...groupBy(problems, kindOf)].map(([kind, { length }]) => `${figure(length)} ${kind}`);

/** "1 new critical (shop/checkout), 1 spreading high", and a shorter form without the name. */
function newsClauses(news: readonly Problem[], first: Problem): [long: string, short: string] {
  const kindOf = (problem: Problem): string =>
    `${hasSpread(problem) ? 'spreading' : problem.state} ${problem.severity}`;
  const kinds = counted(news, kindOf);
  const name = qualifiedName(first.cause.object);
  const hasLikes = news.some((other) => other !== first && kindOf(other) === kindOf(first));
  const example = PLAIN_NAME.test(name) ? ` (${name}${hasLikes ? ', ...' : ''})` : '';
  return [
    kinds.map((kind, index) => (index === 0 ? kind + example : kind)).join(', '),
    kinds.length > MOST_KINDS_OF_NEWS ? `${newsCounts(news).join(', ')} (up to ${first.severity})` : kinds.join(', '),
  ];
}

/** "1 critical, 2 high still open", and a shorter form. */
function stillOpenClauses(ongoing: readonly Problem[]): [long: string[], short: string[]] {
  if (ongoing.length === 0) return [[], []];
  const severities = counted(ongoing, ({ severity }) => severity);
  const long = `${severities.join(', ')} still open`;
  return [[long], [severities.length > 1 ? `${figure(ongoing.length)} still open` : long]];
}

/** The verdict counts all open problems in one clause. Here the news is taken out of that, and goes before it. */
export const clausesOf = memoize(({ digest, annotated }: Topic): Pick<Verdict, 'clauses' | 'shortClauses'> => {
  const { report, verdict, problems } = digest;
  const { clauses, shortClauses } = verdict;
  const at = recheckClause(report).length + Number(isMostlyUnread(report));
  const hidden = annotated.length > 0 ? [`${figure(annotated.length)} newly hidden by annotation`] : [];
  const news = problems.filter(isNews);
  const [first] = news;
  // To a first run everything is new, which the verdict then need not say.
  if (!first || report.previousRunId === undefined)
    return { clauses: clauses.toSpliced(at, 0, ...hidden), shortClauses: shortClauses.toSpliced(at, 0, ...hidden) };

  const [longNews, shortNews] = newsClauses(news, first);
  const [longRest, shortRest] = stillOpenClauses(problems.filter((problem) => !isNews(problem)));
  return {
    clauses: clauses.toSpliced(at, 1, longNews, ...hidden, ...longRest),
    shortClauses: shortClauses.toSpliced(at, 1, shortNews, ...hidden, ...shortRest),
  };
});

/** Where room is short, the details go first, then the route's name, then the last clauses. */
export function subjectOf(topic: Topic, ending = ''): string {
  const { clauses, shortClauses } = clausesOf(topic);
  const room = MAX_SUBJECT - ending.length;
  const sender = topic.route ? `svcaudit (${topic.route.name})` : 'svcaudit';
  const cut = (length: number): string[] =>
    length < shortClauses.length ? [...shortClauses.slice(0, length), '...'] : shortClauses;
  const candidates = [
    `${sender}: ${clauses.join('; ')}`,
    `${sender}: ${shortClauses.join('; ')}`,
    ...shortClauses.map((_, dropped) => `svcaudit: ${cut(shortClauses.length - dropped).join('; ')}`),
  ];
  const fitting = candidates.find((subject) => subject.length <= room);
  return (fitting ?? `svcaudit: ${shortClauses.join('; ')}`.slice(0, room)) + ending;
}
