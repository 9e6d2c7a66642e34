import { basename } from 'node:path';
import { messageOf } from '../lambda/model';
import { allowDistantEndpoints } from '../lambda/collect/connect-time';
import { COMPLETE_COMMAND } from './commands/completion/scripts';
import { limitInlining } from './compiler';
import { restrainLargeHeap } from './heap';
import { EXIT, printError } from './io';
import { runCli } from './program';

// Node's own status for a crash is 1, which here means "findings".
function crash(error: unknown): never {
  printError(process, messageOf(error));
  process.exit(EXIT.failure);
}

// The bundled SDK's version is fixed, so its notice about future releases on this Node.js is nothing that a user can act on.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

allowDistantEndpoints();
restrainLargeHeap();
limitInlining();

process.on('uncaughtException', crash);
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no failure.
  if (error.code !== 'EPIPE') crash(error);
});
// A lost line of progress must not cost the run, and there is nowhere left to report it.
process.stderr.on('error', () => undefined);

// The package installs this one program under three names. kubectl looks for the other two on the PATH.
const calledAs = basename(process.argv[1] ?? '');
const args = [...(calledAs === 'kubectl_complete-svcaudit' ? [COMPLETE_COMMAND] : []), ...process.argv.slice(2)];

process.exitCode = await runCli(args, {
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  now: () => new Date(),
  isolation: async (memoryMb) => (await import('./isolation')).localIsolation(import.meta.url, memoryMb),
  exitCode: EXIT.clean,
  isKubectlPlugin: calledAs === 'kubectl-svcaudit',
});
