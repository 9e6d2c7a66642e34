// The first screen. It needs no script.
import type { VNode } from 'preact';
import { capitalized, figure, isAtLeast, listOf, plural } from '../../model';
import type { Digest } from '../summary/digest';
import { findingCount, isNews } from '../summary/occurrences';
import { changeOf, ownersOf, reachOf, remainderOf, subjectOf, whereOf } from '../summary/problem-wording';
import { isWhollyResolved, type Problem } from '../summary/problems';
import { sharingRoom } from '../summary/unchecked';
import { isPresent, wasReadInFull } from '../summary/verdict';
import { linkTo } from './filters';
import { COVERAGE, coverageOf, SeverityBadge, Tag } from './parts/labels';
import { Trend } from './trend';

const LISTED = 5;

function Figure({ count, of, href }: { count: number; of: string; href?: string }): VNode | null {
  const words = [<b>{figure(count)}</b>, ` ${of}`];
  return count > 0 ? <dd>{href ? <a href={href}>{words}</a> : words}</dd> : null;
}

/** It counts problems, as the verdict does. A figure that counts findings says so. */
function Tally({ digest: { report, problems, resolved, suppressed } }: { digest: Digest }): VNode {
  const clusters = report.clusters.filter(isPresent);
  const open = findingCount(problems.flatMap(({ occurrences }) => occurrences));
  const wholly = resolved.filter(isWhollyResolved).length;
  const findingsBy = {
    unverified: clusters.flatMap(({ findings }) => findings.filter(({ unverified }) => unverified)).length,
    suppressed: suppressed.length,
  };
  return (
    <dl class="tally row">
      <div class="row">
        <dt class="quiet">Clusters</dt>
        {clusters.length === 0 && <dd>none found</dd>}
        {Object.entries(COVERAGE).map(([status, words]) => (
          <Figure
            count={report.clusters.filter((cluster) => coverageOf(cluster) === status).length}
            of={words}
            href={status === 'complete' ? undefined : linkTo({ status })}
          />
        ))}
      </div>
      <div class="row">
        <dt class="quiet">Problems</dt>
        <dd>
          <b>{figure(problems.length)}</b> open{open > problems.length && `, with ${plural(open, 'finding')}`}
        </dd>
        <Figure count={wholly} of="resolved" href={linkTo({ state: 'resolved' })} />
        <Figure count={resolved.length - wholly} of="partly resolved" href={linkTo({ state: 'resolved' })} />
        {Object.entries(findingsBy).map(([state, count]) => (
          <Figure count={count} of={`${state} ${count === 1 ? 'finding' : 'findings'}`} href={linkTo({ state })} />
        ))}
      </div>
    </dl>
  );
}

function Brief({ problem, isResolved }: { problem: Problem; isResolved?: boolean }): VNode {
  const { id, cause, occurrences, severity, state } = problem;
  const consequences = findingCount(occurrences) - occurrences.length;
  const change = isResolved ? remainderOf(problem) : (changeOf(problem) ?? (state === 'worse' && 'worse than before'));
  const facts = [
    cause.rule + (consequences > 0 ? `, and ${plural(consequences, 'consequence')}` : ''),
    change,
    listOf(ownersOf(problem)),
  ];
  return (
    <li>
      {isResolved ? <Tag kind="resolved">Resolved</Tag> : <SeverityBadge severity={severity} />}
      <div>
        <a href={linkTo({ id })}>{subjectOf(problem)}</a> {whereOf(problem)}
        <small>{facts.filter(Boolean).join(' · ')}</small>
      </div>
    </li>
  );
}

/** A grave problem stays on the first screen after its first night. */
function StillOpen({ problems }: { problems: readonly Problem[] }): VNode | null {
  const [worst, ...others] = problems.filter((problem) => !isNews(problem) && isAtLeast(problem.severity, 'high'));
  if (!worst) return null;
  return (
    <p class="quiet">
      Still {worst.severity}: <a href={linkTo({ id: worst.id })}>{subjectOf(worst)}</a> in {reachOf(worst)}
      {others.length > 0 && `, and ${plural(others.length, 'other old problem')} at high or above`}.
    </p>
  );
}

function News({ digest: { report, problems, resolved, unchecked } }: { digest: Digest }): VNode {
  const news = problems.filter(isNews);
  const shownResolved = resolved.slice(0, Math.max(0, LISTED - news.length));
  const rest = [
    news.length > LISTED && (
      <a href={linkTo({ state: 'new-or-worse' })}>All {plural(news.length, 'new or worse problem')}</a>
    ),
    resolved.length > shownResolved.length && <a href={linkTo({ state: 'resolved' })}>All that was resolved</a>,
  ].filter(Boolean);
  return (
    <section class="panel" aria-labelledby="news-title">
      <h2 class="caption" id="news-title">
        What is new
      </h2>
      {news.length === 0 && <p class="quiet">Nothing new{unchecked.length > 0 && ' in what was read'}.</p>}
      {news.length > 0 && report.previousRunId === undefined && (
        <p class="quiet">There is no earlier run to compare with, so every finding is new.</p>
      )}
      <ul class="briefs">
        {news.slice(0, LISTED).map((problem) => (
          <Brief problem={problem} />
        ))}
        {shownResolved.map((problem) => (
          <Brief problem={problem} isResolved />
        ))}
      </ul>
      <StillOpen problems={problems} />
      {rest.length > 0 && <p class="more row">{rest}</p>}
    </section>
  );
}

function Coverage({ digest: { report, unchecked } }: { digest: Digest }): VNode {
  const clusters = report.clusters.filter(isPresent);
  const isWhole = unchecked.length === 0 && clusters.length > 0 && clusters.every(wasReadInFull);
  return (
    <section class={isWhole ? 'panel' : 'panel unchecked'} aria-labelledby="coverage-title">
      <h2 class="caption" id="coverage-title">
        What was not checked
      </h2>
      {isWhole && <p class="quiet">Nothing. Every cluster was read in full, and no rule was skipped.</p>}
      {clusters.length === 0 && <p>No cluster was found, so nothing was checked.</p>}
      {clusters.length > 0 && !isWhole && unchecked.length === 0 && <p>Only some namespaces were collected.</p>}
      <ul class="briefs omissions">
        {sharingRoom(unchecked, LISTED - 1)
          .slice(0, LISTED - 1)
          .map(({ title }) => (
            <li>{title}</li>
          ))}
      </ul>
      {unchecked.length > 0 && (
        <p class="more row">
          <a href="#not-checked">
            {unchecked.length < LISTED ? 'Causes and remedies' : `All ${plural(unchecked.length, 'omission')}`}
          </a>
        </p>
      )}
    </section>
  );
}

export function Overview({ digest }: { digest: Digest }): VNode {
  const { verdict, notes, report } = digest;
  const [lead = '', ...rest] = verdict.clauses;
  return (
    <>
      <div class={`verdict ${verdict.level}`}>
        <p class="caption level">{capitalized(verdict.level)}</p>
        <h1>
          {capitalized(lead)}
          {rest.length > 0 && ['; ', <span>{rest.join('; ')}</span>]}
        </h1>
        <Tally digest={digest} />
      </div>
      <div class="panels">
        <News digest={digest} />
        <Coverage digest={digest} />
        <Trend points={report.trend} />
      </div>
      {notes.length > 0 && (
        <ul class="notes quiet" aria-label="Notes">
          {notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      )}
    </>
  );
}
