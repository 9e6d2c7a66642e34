import type { About } from '../../analysis/cluster';
import { controllerWarningsOf, type RepeatedFailure, repeatedFailureOf } from '../../analysis/edge/warnings';
import { warningSteps } from '../../fixes/ingresses';
import { kubectlOn } from '../../fixes/kubectl';
import type { Ingress, Service, WarningEvent } from '../../inputs';
import { listOf, plural, withoutFigures } from '../../model';
import { defineRule, type Fault, variants } from '../rule';

const says = variants({
  keepsWarning: ({ latest, count }: RepeatedFailure) =>
    `It has an address, but its controller keeps failing, so the load balancer no longer follows changes. It has warned ${plural(count, 'time')} of ${latest.reason}: "${latest.message}"`,
  deletionHeld: (finalizers: readonly string[], warning?: WarningEvent) =>
    `Its deletion is held by ${listOf(finalizers)}, so its load balancer may still exist.${warning ? ` The latest warning is ${warning.reason}: "${warning.message}"` : ''}`,
});

function heldDeletionOf(about: About, object: Service | Ingress, events: readonly WarningEvent[]): Fault | undefined {
  const { finalizers = [] } = object;
  if (finalizers.length === 0) return undefined;
  return {
    object,
    severity: 'medium',
    message: says.deletionHeld(finalizers, controllerWarningsOf(events, object)[0]),
    signature: finalizers.map((finalizer) => finalizer.replace(/\/.*/, '')),
    evidence: { finalizers },
    fix: [
      {
        text: 'Check that the controller runs and may delete the load balancer, which deletion protection forbids. Remove a finalizer by hand only once the load balancer is gone, or it is left behind.',
        command: kubectlOn(about, object, 'describe'),
      },
    ],
    since: object.deletedAt,
  };
}

export const loadBalancerFailing = defineRule({
  id: 'load-balancer-failing',
  severity: 'high',
  summary: "A load balancer's controller keeps failing, or cannot delete it",
  link: 'edge',
  needs: [],
  judges: ['services', 'ingresses'],
  consults: ['serviceEvents', 'ingressEvents'],
  needsEdition: 2,
  quietWhileAsleep: true,
  *check(cluster) {
    const { about } = cluster;
    const exposed = [
      ['serviceEvents', cluster.services.filter(({ type }) => type === 'LoadBalancer')],
      ['ingressEvents', cluster.ingresses],
    ] as const;
    for (const [events, objects] of exposed) {
      if (objects.length > 0)
        yield { lacks: [events], to: 'hear from their controllers', onlyIfRefused: true, onlyAdds: true };
      for (const object of objects) {
        const held = heldDeletionOf(about, object, cluster[events]);
        if (held) yield held;
        if (object.deletedAt || !object.loadBalancer?.length) continue;
        const failure = repeatedFailureOf(about, cluster[events], object);
        if (!failure) continue;
        yield {
          object,
          message: says.keepsWarning(failure),
          signature: [failure.latest.reason, withoutFigures(failure.latest.message)],
          evidence: { address: object.loadBalancer },
          fix: warningSteps(about, object),
          since: failure.since,
          shownBy: [events],
          causes: [{ rule: 'route-backend-missing', object }],
        };
      }
    }
  },
});
