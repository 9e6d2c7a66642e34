import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { ClusterReport } from '../../lambda/model';
import { svcaudit } from './cli';

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A scratch folder with these files. One that starts with #! is a program. */
export function folderWith(files: Record<string, string>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'svcaudit-repository-')));
  folders.push(folder);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}

/** Its selector's label is on line 7, and its target port on line 10. */
export const serviceYaml = ({
  name = 'web',
  app = name,
  target = 'http',
}: Record<string, string> = {}) => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app: ${app}
  ports:
    - port: 80
      targetPort: ${target}
`;

export const deploymentYaml = ({
  name = 'web',
  app = name,
  port = 'http',
}: Record<string, string> = {}) => `apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name} }
spec:
  selector: { matchLabels: { app: ${app} } }
  template:
    metadata: { labels: { app: ${app} } }
    spec: { containers: [{ name: main, image: main, ports: [{ name: ${port}, containerPort: 8080 }] }] }
`;

export const joined = (...documents: string[]) => documents.join('---\n');
export const chartYaml = (name: string, more = '') => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;

/** Scans a folder, and gives its paths without the folder. Each of `found` is "severity rule file:line". */
export async function scanFolder(folder: string, args: string[] = [], env: NodeJS.ProcessEnv = {}) {
  const result = await svcaudit(['scan', folder, '--format', 'json', ...args], { env });
  const short = (text: string) => text.replaceAll(`${folder}/`, '');
  const cluster: ClusterReport | undefined = JSON.parse(short(result.stdout) || '{}').clusters?.[0];
  const findings = cluster?.findings ?? [];
  return {
    status: result.status,
    stderr: short(result.stderr),
    cluster,
    findings,
    found: findings.map(({ severity, rule, source, fieldSource: at = source }) =>
      [`${severity} ${rule} ${at?.file}`, at?.line].filter(Boolean).join(':'),
    ),
    unchecked: Object.fromEntries((cluster?.uncheckedFiles ?? []).map(({ path, reason }) => [path, reason])),
  };
}
