import type { Command } from 'commander';
import pLimit from 'p-limit';
import { type ClusterAudit, InputError, printable } from '../../../lambda/model';
import type { Settings } from '../../../lambda/settings';
import { type Io, withHintsAsCalled } from '../../io';
import { addFileOptions } from '../../kubectl/flags';
import { liveTargets } from '../../live';
import {
  addAuditOptions,
  addLiveOptions,
  type AuditOptions,
  type LiveOptions,
  awsOption,
  repeatableOption,
  serviceCidrOption,
} from '../../options';
import { withProgress } from '../../progress';
import type { FileScanOptions } from './files';
import { addFocusOptions, focusOf, type FocusOptions } from './focus';

type ScanOptions = AuditOptions & LiveOptions & FocusOptions & FileScanOptions & { filename?: string[] };

async function scanFiles(paths: string[], options: ScanOptions, settings: Settings, io: Io): Promise<ClusterAudit[]> {
  if (options.aws) throw new InputError('--aws needs a live cluster; leave it out to scan files');
  const another = options.context?.[1];
  if (options.kubeconfig !== undefined || options.allContexts || another !== undefined) {
    throw new InputError(
      'files are one cluster, and are read in place of a live one; leave out --kubeconfig, --all-contexts and any second --context',
    );
  }
  if ([options.as, options.asGroup, options.asUid].some(Boolean))
    throw new InputError('files are read as they are; leave out --as');
  const focus = focusOf(options, settings);
  const { auditFiles } = await import('./files');
  return [await auditFiles(paths, { ...options, focus }, settings, io)];
}

async function scanLive(options: ScanOptions, settings: Settings, io: Io): Promise<ClusterAudit[]> {
  const focus = focusOf(options, settings);
  const targets = await liveTargets(options, io);
  const { auditTarget } = await import('../../../lambda/run/audit-cluster');
  if (targets.length > 1 && settings.siblings?.tags.length) {
    io.stderr.write(
      'Contexts have no tags, so they are not compared as siblings. "siblings: { tags: [] }" compares them all.\n',
    );
  }
  let done = 0;
  const audits = await withProgress(io, (show) =>
    pLimit(settings.concurrency).map(targets, async (target) => {
      const tally = (): string => (targets.length > 1 ? `${done} of ${targets.length} clusters done. ` : '');
      const onProgress = (status: string): void => show(`${tally()}${target.identity.name}: ${status}`);
      onProgress('connecting');
      const audit = await auditTarget(target, settings, {
        now: io.now,
        serviceCidr: options.serviceCidr,
        focus,
        onProgress,
      });
      done += 1;
      return audit;
    }),
  );
  // A cluster that refuses everything says this in its error. One that shows its Nodes or Namespaces has no error.
  const refusing = audits.findIndex(({ unread }) =>
    unread.some(({ input, cause }) => input === 'services' && cause === 'forbidden'),
  );
  if (refusing >= 0) {
    const { namespaceHint } = await import('../../kubeconfig/targets');
    io.stderr.write(withHintsAsCalled(`${printable(namespaceHint(targets[refusing]?.namespace))}\n`, io));
  }
  return audits;
}

export function addScanCommand(program: Command, io: Io): void {
  const command = program
    .command('scan')
    .description('audit a live cluster, dumps of one, or a repository')
    .argument('[paths...]', 'files or folders of one cluster, or - for standard input; with none, a live cluster')
    .addOption(awsOption())
    .addOption(serviceCidrOption('the service range, for a cluster that does not show it'))
    .addOption(repeatableOption('--exclude <glob>', 'leave out the files and folders that match'))
    .option('--no-render', 'do not run helm or kustomize on the charts and kustomizations in a folder')
    .option('--allow-empty', 'accept files that hold nothing to check');
  addFocusOptions(addFileOptions(command, 'the same as a path'));
  addAuditOptions(addLiveOptions(command)).action(async (given: string[], options: ScanOptions) => {
    const paths = [...given, ...(options.filename ?? [])];
    const { auditAndDeliver } = await import('../../deliver');
    await auditAndDeliver(options, io, async (settings) => ({
      clusters: await (paths.length > 0 ? scanFiles(paths, options, settings, io) : scanLive(options, settings, io)),
    }));
  });
}
