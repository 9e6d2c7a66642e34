// The email as HTML: one column, with no script and nothing to fetch.
import type { VNode } from 'preact';
import { capitalized, figure } from '../../../model';
import { dayOf } from '../../summary/names';
import type { Unchecked } from '../../summary/unchecked-entry';
import type { Outline, Section } from '../outline';
import { Aside, Card, clipped, Command, Link, Paragraph } from './blocks';
import { look, PROSE_FONT, STYLE_SHEET } from './looks';
import { ProblemCard } from './problem';

function UncheckedCard({ item: { title, detail, snippet } }: { item: Unchecked }): VNode {
  return (
    <Card edge="doubt">
      <h3 style="margin:0;font-size:15px">{clipped(title)}</h3>
      {detail && <Paragraph>{clipped(detail)}</Paragraph>}
      {snippet && <Command text={snippet} />}
    </Card>
  );
}

function entriesOf(section: Section): VNode[] {
  if (section.kind === 'unchecked') return section.entries.map((item) => <UncheckedCard item={item} />);
  if (section.kind === 'sentences') return section.entries.map((text) => <Paragraph>{clipped(text)}</Paragraph>);
  return section.entries.map((entry) => <ProblemCard entry={entry} isResolved={section.kind === 'resolved'} />);
}

function SectionBlock({ section }: { section: Section }): VNode {
  return (
    <>
      <h2 style="margin:20px 0 0;font-size:17px">{section.title}</h2>
      {entriesOf(section)}
      {section.leftOut > 0 && <Paragraph>And {figure(section.leftOut)} more, which the full report has.</Paragraph>}
    </>
  );
}

function Footer({ outline: { scope, page, runId }, pageNote }: Pick<Props, 'outline' | 'pageNote'>): VNode {
  return (
    <div {...look('margin:20px 0 0;border-top:1px solid', { edge: 'line' })}>
      <Paragraph>{pageNote}</Paragraph>
      {page && (
        <Paragraph>
          {page.startsWith('https://') ? <Link to={page}>Open the stored report</Link> : `Stored report: ${page}`}
        </Paragraph>
      )}
      {scope.map((line) => (
        <Aside>{clipped(line)}</Aside>
      ))}
      <Aside>Run: {runId}</Aside>
    </div>
  );
}

interface Props {
  outline: Outline;
  subject: string;
  /** The route's name. */
  team?: string;
  startedAt: string;
  /** Says that the page is attached, or why it is not. */
  pageNote: string;
}

export function EmailDocument({ outline, subject, team, startedAt, pageNote }: Props): VNode {
  const [lead, ...otherClauses] = outline.headline.split('; ');
  const text = `${PROSE_FONT};font-size:15px;line-height:1.45;word-break:break-word;overflow-wrap:anywhere`;
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        {/* Apple Mail would turn ids and addresses into telephone numbers and dates. */}
        <meta name="format-detection" content="telephone=no, date=no, address=no, email=no" />
        <title>{subject}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE_SHEET }} />
      </head>
      <body {...look('margin:0', { fill: 'page' })}>
        {/* Webmail drops the body's style. Outlook heeds padding only on a table's cell. */}
        <div role="main" {...look('', { fill: 'page' })}>
          <table role="presentation" {...look('width:100%;max-width:680px;margin:0 auto;table-layout:fixed')}>
            <tr>
              <td {...look(`padding:12px 10px 20px;${text}`, { ink: 'text' })}>
                {/* The headline comes first, since an inbox shows the first words beside the subject. */}
                <h1 style="margin:0;font-size:19px;line-height:1.3">{lead}</h1>
                {otherClauses.length > 0 && <div>{capitalized(otherClauses.join('; '))}</div>}
                <Aside>{['svcaudit', team, dayOf(startedAt)].filter(Boolean).join(' · ')}</Aside>
                {outline.sections.map((section) => (
                  <SectionBlock section={section} />
                ))}
                <Footer outline={outline} pageNote={pageNote} />
              </td>
            </tr>
          </table>
        </div>
      </body>
    </html>
  );
}
