import type { Command } from 'commander';
import type { FleetAudit } from '../../../lambda/model';
import type { Latest } from '../../../lambda/publish/latest';
import type { Run } from '../../../lambda/run/plan';
import type { Settings } from '../../../lambda/settings';
import { addClusterChoice, AwsUnavailableError, type FleetOptions, openFleet } from '../../fleet-options';
import type { Io } from '../../io';
import { addAuditOptions, type AuditOptions, vettedOption } from '../../options';
import { withProgress } from '../../progress';
import { focusOf, ruleOption } from '../scan/focus';

type Options = AuditOptions & FleetOptions & { cluster?: string[]; memoryMb?: string; rule?: string[] };

const LEAST_MEMORY_MB = 512;

const memoryProblem = (text: string): string | undefined =>
  /^\d{1,7}$/.test(text) && Number(text) >= LEAST_MEMORY_MB
    ? undefined
    : `"${text}" must be a whole number of megabytes, at least ${LEAST_MEMORY_MB}`;

/** The store says where the clusters of a recheck are. */
async function latestIn({ out, ...options }: Options, io: Io): Promise<Latest | undefined> {
  if (out === undefined) return undefined;
  const { openStore } = await import('../../../lambda/publish/open-store');
  const { loadLatest } = await import('../../../lambda/publish/load-latest');
  return (await loadLatest(await openStore(out, options), io.now())).value;
}

async function auditFleet(run: Run, options: Options, settings: Settings, io: Io): Promise<Partial<FleetAudit>> {
  const focus = focusOf(options, settings);
  const { auditPlan, planRun } = await import('../../../lambda/run/plan');
  try {
    return await withProgress(io, async (onProgress) => {
      onProgress('Signing in to AWS');
      const fleet = { ...(await openFleet(options, settings, io)), focus };
      const latest = run.recheck && (await latestIn(options, io));
      const isolation = await io.isolation(options.memoryMb === undefined ? undefined : Number(options.memoryMb));
      return auditPlan(await planRun(run, fleet, { onProgress, latest }), fleet, { onProgress, isolation });
    });
  } catch (error) {
    if (!(error instanceof AwsUnavailableError)) throw error;
    return { ...run, gaps: [{ error: error.message }] };
  }
}

export function addFleetCommand(program: Command, io: Io): void {
  const command = program.command('fleet').description('audit the EKS clusters of one or more AWS accounts');
  addClusterChoice(command, 'check only clusters of this name or ARN; with --out the rest keep their last results');
  command
    .addOption(ruleOption())
    .addOption(
      vettedOption(
        '--memory-mb <number>',
        "memory for all audits together (default: half the machine's)",
        memoryProblem,
      ),
    );
  addAuditOptions(command).action(async (options: Options) => {
    const { auditAndDeliver } = await import('../../deliver');
    await auditAndDeliver(options, io, (settings, run) =>
      auditFleet({ ...run, recheck: options.cluster }, options, settings, io),
    );
  });
}
