import type { KubeUser } from './load';

/** Node sends a header's characters as single bytes, and the API server reads them as UTF-8. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** The headers that ask the API server to take the request as someone else's. */
export function impersonationHeaders(user: KubeUser): Record<string, string[]> {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  const headers: [string, string[]][] = [
    ['user', user.as ? [user.as] : []],
    ['uid', user['as-uid'] ? [user['as-uid']] : []],
    ['group', user['as-groups'] ?? []],
    ...extras.map(([key, values]): [string, string[]] => [`extra-${encodeURIComponent(key)}`, values]),
  ];
  return Object.fromEntries(
    headers.flatMap(([name, values]) => (values.length > 0 ? [[`impersonate-${name}`, values.map(asBytes)]] : [])),
  );
}
