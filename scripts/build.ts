// Builds dist/.
//   --functions  only the Lambda bundles, which is all that `cdk synth` needs
//   --package    starts afresh and adds the type declarations, which take longer than all the rest
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { AUDIT_PROCESS, type Bundle, BUNDLES } from '../lambda/settings/deployment';
import { messageOf } from '../lambda/model/errors';
import { bundle, ROOT } from './build/bundle';

// CommonJS libraries in an ES module still call require() for Node's own modules.
const REQUIRE = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

const WORKER = { [AUDIT_PROCESS]: `lambda/handlers/${AUDIT_PROCESS}.ts` };

const buildCommand = (): Promise<void> =>
  bundle('dist/cli', {
    entryPoints: { ...WORKER, svcaudit: 'cli/main.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    banner: { js: `#!/usr/bin/env node\n${REQUIRE}` },
  });

const buildFunction = (name: Bundle): Promise<void> =>
  bundle(`dist/lambda/${name}`, {
    entryPoints: { ...(name !== 'relay' && WORKER), index: `lambda/handlers/${name}.ts` },
    format: 'esm',
    target: 'node24',
    outExtension: { '.js': '.mjs' },
    banner: { js: REQUIRE },
  });

// One CommonJS file serves require(), import and Jest alike.
const buildConstructs = (): Promise<void> =>
  bundle('dist', {
    entryPoints: { constructs: 'infra/index.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['aws-cdk-lib', 'constructs'],
    define: { 'import.meta.dirname': '__dirname' },
  });

function buildDeclarations(): void {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', 'scripts/build/tsconfig.types.json'], {
    cwd: ROOT,
    stdio: 'inherit',
  });
  // They describe a CommonJS file, and only there may their imports go without extensions.
  writeFileSync(join(ROOT, 'dist/types/package.json'), '{ "type": "commonjs" }\n');
}

const { values } = parseArgs({ options: { functions: { type: 'boolean' }, package: { type: 'boolean' } } });
// In a clone, npx links the package into its cache, and that runs `prepare` again.
if (process.env.npm_command === 'exec' && values.package && existsSync(join(ROOT, 'dist/types'))) process.exit();
if (values.package) rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
const others = values.functions ? [] : [buildCommand(), buildConstructs()];
const results = await Promise.allSettled([...BUNDLES.map(buildFunction), ...others]);
const failures = results.filter((result) => result.status === 'rejected');
for (const { reason } of failures) console.error(messageOf(reason));
if (failures.length > 0) process.exitCode = 1;
else if (values.package) buildDeclarations();
