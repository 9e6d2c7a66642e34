import { tool } from '../install';
import { freePort } from '../network';
import { run, startDaemon, tempDir } from '../processes';
import { DEFAULT_REGION } from './identities';

const OFFLINE = {
  AWS_ACCESS_KEY_ID: 'testing',
  AWS_SECRET_ACCESS_KEY: 'testing',
  AWS_DEFAULT_REGION: DEFAULT_REGION,
  AWS_EC2_METADATA_DISABLED: 'true',
};

/** Starts moto. Its state machines really run, and send their own calls to the front. */
export async function startMoto(frontPort: number, hasManagedPolicies: boolean) {
  const dir = tempDir();
  const port = await freePort();
  const body = JSON.stringify({ stepfunctions: { execute_state_machine: true }, batch: {}, lambda: {} });
  const configure = () =>
    fetch(`http://127.0.0.1:${port}/moto-api/config`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
  const daemon = await startDaemon(await tool('python'), ['-m', 'moto.server', '-H', '127.0.0.1', '-p', `${port}`], {
    cwd: dir.path,
    env: {
      ...OFFLINE,
      HOME: dir.path,
      MOTO_PORT: `${frontPort}`,
      MOTO_EC2_LOAD_DEFAULT_AMIS: 'false',
      MOTO_IAM_LOAD_MANAGED_POLICIES: String(hasManagedPolicies),
    },
    isReady: async () => (await configure()).ok,
  });
  return {
    port,
    log: () => daemon.log(),
    async stop() {
      await daemon.stop();
      await dir.remove();
    },
  };
}

export interface LintFinding {
  Rule: { Id: string };
  Level: string;
  Message: string;
  Location: { Path: (string | number)[] | null };
  Filename: string;
}

/** Checks CloudFormation templates against the schemas that cfn-lint ships with, and gives what it found. */
export async function cfnLint(templates: string[]): Promise<LintFinding[]> {
  // The package's own launcher does not start.
  const launch = ['-c', 'import sys; from cfnlint.runner import main; sys.exit(main())'];
  const args = [...launch, '--format', 'json', '--template', ...templates];
  const { status, stdout, stderr } = await run(await tool('python'), args, { env: OFFLINE });
  if (!stdout.startsWith('[')) throw new Error(`cfn-lint ended with ${status}:\n${stderr || stdout}`);
  return JSON.parse(stdout);
}
