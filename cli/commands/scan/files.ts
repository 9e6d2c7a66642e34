import { relative } from 'node:path';
import { readRepository } from '../../../lambda/collect/repository';
import type { Focus } from '../../../lambda/engine/focus';
import { type ClusterAudit, millisecondsOf, printable } from '../../../lambda/model';
import { auditRepository } from '../../../lambda/run/audit-repository';
import type { Settings } from '../../../lambda/settings';
import type { Io } from '../../io';
import { withProgress } from '../../progress';
import { focusInFiles } from './focus';

export interface FileScanOptions {
  context?: string[];
  serviceCidr?: string;
  exclude?: string[];
  allowEmpty?: boolean;
  render: boolean;
}

export async function auditFiles(
  paths: string[],
  options: FileScanOptions & { focus?: Focus },
  settings: Settings,
  io: Io,
): Promise<ClusterAudit> {
  const { exclude, allowEmpty, serviceCidr } = options;
  const { stdin, now, env } = io;
  const render = options.render ? { env, timeoutMs: millisecondsOf(settings.timeout) } : undefined;
  const namespace = options.focus?.namespace;
  const read = await withProgress(io, (onProgress) =>
    readRepository(paths, {
      stdin,
      now,
      ownerKeys: settings.owners.keys,
      onProgress,
      exclude,
      allowEmpty,
      render,
      namespace,
    }),
  );
  for (const note of read.notes) io.stderr.write(`${printable(note)}\n`);

  // With files, a context only says which cluster they came from: for the printed commands, and for its history.
  const context = options.context?.[0];
  const identity = context === undefined ? read.identity : { ...read.identity, id: `files:${context}`, name: context };
  const sets = read.sets.map((set) => ({
    ...set,
    snapshot: { ...set.snapshot, context: context ?? set.snapshot.context },
  }));
  const root = paths.length === 1 ? (paths[0] ?? '.') : '.';
  const nameOf = (file: string): string => relative(root, file).replaceAll('\\', '/');
  const snapshots = sets.map(({ snapshot }) => snapshot).filter(({ inputs }) => Object.keys(inputs).length > 0);
  const focus = await focusInFiles(snapshots, options.focus);
  return auditRepository({ ...read, identity, sets }, settings, { serviceCidr, focus, nameOf });
}
