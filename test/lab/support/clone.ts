// A clone of the project, and a shell in it whose `cdk`, `svcaudit` and `aws` talk to the lab's AWS.
import { cpSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Aws } from './aws/start';
import { PROJECT_ROOT } from './deployment';
import { awsCliFolder } from './install';
import { output, tempDir } from './processes';
import { labSize } from './size';

const SOURCES = [
  'cli',
  'docs/rules',
  'infra',
  'lambda',
  'scripts',
  'templates',
  'cdk.json',
  'package.json',
  'tsconfig.json',
];

/** The CDK takes each option from the environment too, so its commands can be run as they are written. */
const CDK_OPTIONS = {
  CDK_DISABLE_CLI_TELEMETRY: 'true',
  CDK_NOTICES: 'false',
  // Nobody is there to answer a question.
  CDK_YES: 'true',
  CDK_REQUIRE_APPROVAL: 'never',
  // moto's change sets and reused parameters do not work with the CDK.
  CDK_METHOD: 'direct',
  CDK_PREVIOUS_PARAMETERS: 'false',
};

export async function cloneProject(aws: Aws) {
  const scratch = tempDir();
  const cwd = join(scratch.path, 'svcaudit');
  for (const source of SOURCES) cpSync(join(PROJECT_ROOT, source), join(cwd, source), { recursive: true });
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(cwd, 'node_modules'));
  const env = {
    ...aws.env,
    ...CDK_OPTIONS,
    PATH: [...(labSize(false, true) ? [await awsCliFolder()] : []), process.env.PATH].join(delimiter),
    HOME: scratch.path,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    // moto would take the "127" of a template's address for the name of a bucket.
    AWS_ENDPOINT_URL_S3_FOR_CLOUDFORMATION: aws.endpoint.replace('127.0.0.1', 'localhost'),
  };
  const shell = (command: string, more: Record<string, string> = {}) =>
    output('/bin/sh', ['-c', command], { cwd, env: { ...env, ...more } });
  // `npm ci` ends with `prepare`. Its type declarations are slow, and npx only looks whether their folder is there.
  await shell(labSize('npm run -s build && mkdir dist/types', 'npm run -s prepare'));
  return { at: (file: string) => join(cwd, file), shell, remove: scratch.remove };
}
