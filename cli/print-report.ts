import type { Report } from '../lambda/model';
import { reportChunks } from '../lambda/report/formats/json';
import { renderText } from '../lambda/report/formats/text';
import { type Io, screenWidth, wantsColour, withHintsAsCalled } from './io';
import type { AuditOptions } from './options';
import packageJson from '../package.json' with { type: 'json' };

type Renderer = (report: Report, io: Io) => Iterable<string> | Promise<Iterable<string>>;

const RENDERERS: Record<AuditOptions['format'], Renderer> = {
  text: (report, io) => [
    withHintsAsCalled(renderText(report, { width: screenWidth(io), colour: wantsColour(io) }), io),
  ],
  json: reportChunks,
  yaml: async (report) => [(await import('./print-data')).dataText(report, 'yaml')],
  markdown: async (report) => [(await import('../lambda/report/formats/markdown')).renderMarkdown(report)],
  html: async (report) => [(await import('../lambda/report/page')).renderHtml(report)],
  csv: async (report) => (await import('../lambda/report/formats/csv')).csvChunks(report),
  sarif: async (report) => [(await import('../lambda/report/formats/sarif')).renderSarif(report, packageJson.version)],
};

export async function printReport(report: Report, format: AuditOptions['format'], io: Io): Promise<void> {
  for (const chunk of await RENDERERS[format](report, io)) io.stdout.write(chunk);
}
