// Terraform's syntax.

export const PARTITION = '${data.aws_partition.current.partition}';

// Nothing that is quoted here can hold "${" or "%{" by chance: a role's name and an external id have neither.
export const quoted = (value: string | string[]): string =>
  typeof value === 'string' ? JSON.stringify(value) : `[${value.map(quoted).join(', ')}]`;

/** A block as `terraform fmt` lays it out: its arguments with their signs aligned, and then the blocks within it. */
export function block(title: string, values: Record<string, string>, ...inner: string[]): string {
  const width = Math.max(...Object.keys(values).map((name) => name.length));
  const lines = Object.entries(values).map(([name, value]) => `${name.padEnd(width)} = ${value}\n`);
  const body = [lines.join(''), ...inner].filter(Boolean).join('\n');
  return body ? `${title} {\n${body.replace(/^(?=.)/gm, '  ')}}\n` : `${title} {}\n`;
}

export const provider = (name: string, version: string): string =>
  block(`${name} =`, { source: quoted(`hashicorp/${name}`), version: quoted(version) });
