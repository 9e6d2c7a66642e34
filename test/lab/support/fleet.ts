import { AwsSession, callerOf, ownAwsConfig } from '../../../lambda/discover/session';
import { parseSettings, type SettingsInput } from '../../../lambda/settings';
import { auditPlan, planRun } from '../../../lambda/run/plan';
import { inProcess } from '../../support/isolation';
import { DEFAULT_ACCOUNT } from './aws/identities';
import { startAws } from './aws/start';
import { startControlPlane } from './control-plane';
import { grantAuditor } from './live';
import { scenarios } from './scenarios';

/** The Services of the fleet lab's control plane that have findings. */
export const BROKEN = ['no-selector', 'typo', 'wrong-port'];

export const brokenIn = (cluster?: { findings: { object: { name: string } }[] }) =>
  cluster?.findings.map(({ object }) => object.name).sort();

/** The clusters that a function's log says it audited, in that order. */
export const finishedIn = (logs: string) =>
  [...logs.matchAll(/"Finished a cluster".*?cluster\/([\w-]+)/g)].map(([, name]) => name);

/** Emulated AWS, and one control plane with three broken Services that any number of clusters can share. */
export async function startFleetLab() {
  const [aws, plane] = await Promise.all([startAws(), startControlPlane({ version: '1.34' })]);
  await scenarios.endpointsStayEmpty(plane);
  await grantAuditor(plane);

  /** What the steps of a run take, for running them in this process. */
  async function fleet(given: SettingsInput = {}, now = () => new Date()) {
    const settings = parseSettings({ grace: '0s', ...given });
    const own = { ...(await ownAwsConfig()), endpoint: aws.endpoint };
    const caller = callerOf(`arn:aws:iam::${DEFAULT_ACCOUNT}:user/lab`);
    return { session: new AwsSession(own, caller, settings.discovery), settings, now, isolation: inProcess };
  }

  return {
    aws,
    plane,
    fleet,
    /** Plans and audits in this process. */
    async audit(given: SettingsInput = {}) {
      const context = await fleet(given);
      return auditPlan(
        await planRun({ runId: 'run', startedAt: new Date().toISOString() }, context, {}),
        context,
        context,
      );
    },
    stop: () => Promise.all([aws.stop(), plane.stop()]),
  };
}

export type FleetLab = Awaited<ReturnType<typeof startFleetLab>>;
