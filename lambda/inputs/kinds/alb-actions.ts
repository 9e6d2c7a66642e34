// The AWS load balancer controller reads a backend whose port is "use-annotation" as the name of an action.
import { z } from 'zod';
import type { Labels } from './meta';

export const ALB_PREFIX = 'alb.ingress.kubernetes.io/';
export const actionAnnotation = (action: string): string => `${ALB_PREFIX}actions.${action}`;

const target = z.object({ servicename: z.string().nullish(), serviceport: z.number().or(z.string()).nullish() });
const action = z.object({ forwardconfig: z.object({ targetgroups: target.array() }) });

/** The controller is written in Go, which matches the keys of JSON in any case. */
const withLowerCaseKeys = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key.toLowerCase(), inner]))
    : value;

/** The Services that an action forwards to, or nothing if its annotation is missing or is not JSON. */
export function servicesOfAction(
  annotations: Labels,
  name: string,
): { name: string; port?: number | string }[] | undefined {
  let parsed: unknown;
  try {
    parsed = JSON.parse(annotations[actionAnnotation(name)] ?? '', withLowerCaseKeys);
  } catch {
    return undefined;
  }
  const targets = action.safeParse(parsed).data?.forwardconfig.targetgroups ?? [];
  return targets.flatMap(({ servicename, serviceport }) => {
    const port = /^\d+$/.test(String(serviceport)) ? Number(serviceport) : (serviceport ?? undefined);
    return servicename ? { name: servicename, port } : [];
  });
}
