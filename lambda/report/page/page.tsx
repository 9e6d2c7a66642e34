import { createHash } from 'node:crypto';
import type { VNode } from 'preact';
import { figure, type Report } from '../../model';
import { type Digest, digestOf } from '../summary/digest';
import { dayOf } from '../summary/names';
import { pageAssets } from './assets';
import { omissionsOf } from './omissions';
import { Overview } from './overview';
import { packReport } from './pack';
import { Empty, Section, timeOf } from './parts/labels';
import { ProblemCard } from './parts/problem-card';
import { UncheckedItem } from './parts/unchecked-item';

/** How many items of a list the page holds for a reader without scripts. */
const WITHOUT_SCRIPTS = 50;

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

function FirstCards<Item>({ items, draw }: { items: readonly Item[]; draw: (item: Item) => VNode }): VNode {
  const rest = items.length - WITHOUT_SCRIPTS;
  return (
    <>
      <div class="cards">{items.slice(0, WITHOUT_SCRIPTS).map(draw)}</div>
      {rest > 0 && <Empty>And {figure(rest)} more, which need scripts.</Empty>}
    </>
  );
}

/** The script replaces this. */
function Fallback({ digest: { problems, unchecked } }: { digest: Digest }): VNode {
  return (
    <div id="explorer">
      <p class="notice">
        The maps, the filters, and the suppressed and resolved findings need scripts. The JSON report holds them all.
      </p>
      <Section id="findings" title="Findings">
        <FirstCards items={problems} draw={(problem) => <ProblemCard problem={problem} />} />
        {problems.length === 0 && <Empty>No open finding in what was read.</Empty>}
      </Section>
      {unchecked.length > 0 && (
        <Section id="not-checked" title="Not checked">
          <FirstCards items={unchecked} draw={(item) => <UncheckedItem item={item} />} />
        </Section>
      )}
    </div>
  );
}

export function Page({ report }: { report: Report }): VNode {
  const told = digestOf(report);
  const digest = { ...told, unchecked: omissionsOf(told) };
  const { script, style } = pageAssets();
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy.join('; ')} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`svcaudit ${dayOf(report.startedAt)}: ${digest.verdict.headline}`}</title>
        {/* Without an icon, a browser asks the server that sent the page for one. */}
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <header class="masthead row">
          <a class="skip" href="#findings">
            Skip to the findings
          </a>
          <p class="row">
            <strong>svcaudit</strong>{' '}
            <time class="quiet" dateTime={report.startedAt}>
              {timeOf(report.startedAt)}
            </time>
          </p>
          <div id="controls" class="row" />
        </header>
        <main>
          <Overview digest={digest} />
          <Fallback digest={digest} />
        </main>
        <footer class="quiet">
          Run <code>{report.runId}</code>
          {report.previousRunId !== undefined && [', compared with ', <code>{report.previousRunId}</code>]}
        </footer>
        {packReport(digest).map((part) => (
          <script type="application/gzip" dangerouslySetInnerHTML={{ __html: part }} />
        ))}
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>
  );
}
