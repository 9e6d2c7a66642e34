import { z } from 'zod';
import { bool, intOrString, object, text } from '../wire';
import { defineKind, type Kind } from './kind';
import { metadata, namespacedWith, textOf } from './meta';
import { backendOf, routeBackend } from './routes';

const item = namespacedWith(() => ({
  /** Its `serviceRef`, so one backend at most. It is a list so that a binding is a Route. */
  backends: routeBackend.array(),
  /** The API group, which kubectl needs in a cluster that serves both. */
  group: z.string(),
  targetGroupArn: z.string().optional(),
  targetGroupName: z.string().optional(),
  /** `ip` or `instance`. The controller's webhook fills it in, so manifests may lack it. */
  targetType: z.string().optional(),
  /** Other clusters register targets in the same group. */
  multiCluster: z.boolean(),
  /** The role through which the controller reaches a group in another account. */
  roleArn: z.string().optional(),
  /** Only some Nodes are meant to be its instance targets. */
  hasNodeSelector: z.boolean(),
}));
export type TargetGroupBinding = z.infer<typeof item>;

const wire = object({
  apiVersion: text,
  metadata,
  spec: object({
    serviceRef: object({ name: text, port: intOrString }),
    targetGroupARN: text,
    targetGroupName: text,
    targetType: text,
    multiClusterTargetGroup: bool,
    iamRoleArnToAssume: text,
    nodeSelector: object({}),
  }),
});

function bindingsOf(group: string): Kind<TargetGroupBinding> {
  const declared = defineKind({
    api: { kind: 'TargetGroupBinding', group, resource: 'targetgroupbindings', scope: 'namespaced', optional: true },
    since: '0.2.0',
    wire,
    item,
    project: ({ apiVersion, spec }, meta) => {
      // Two groups have this kind, so an object that does not say its group is not taken.
      if (!apiVersion?.startsWith(`${group}/`)) return undefined;
      const { name, port } = spec?.serviceRef ?? {};
      return {
        ...meta,
        backends: name
          ? [
              backendOf({
                namespace: meta.namespace,
                name,
                port: port || undefined,
                path: '/spec/serviceRef',
                protocol: 'any',
              }),
            ]
          : [],
        group,
        targetGroupArn: textOf(spec?.targetGroupARN),
        targetGroupName: textOf(spec?.targetGroupName),
        targetType: textOf(spec?.targetType),
        multiCluster: spec?.multiClusterTargetGroup === true,
        roleArn: textOf(spec?.iamRoleArnToAssume),
        hasNodeSelector: Object.keys(spec?.nodeSelector ?? {}).length > 0,
      };
    },
  });
  return { ...declared, label: `targetgroupbindings.${group}` };
}

export const targetGroupBindings = bindingsOf('elbv2.k8s.aws');
export const autoModeBindings = bindingsOf('eks.amazonaws.com');
