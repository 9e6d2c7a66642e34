import type { About } from '../analysis/cluster';
import type { SelectorService } from '../analysis/services/services';
import { labelsWithout } from '../analysis/workloads/labels';
import { readyAmong } from '../analysis/workloads/pods';
import { withPortOf } from '../analysis/workloads/selections';
import { isVersionLabel } from '../analysis/workloads/stray-pods';
import { isControllerLabel } from '../analysis/workloads/workloads';
import type { Pod } from '../inputs';
import { type FixStep, memoize } from '../model';
import { editSteps, setFieldSteps } from './managers';

const LOSES_TRAFFIC = 'The other Pods get no more traffic from this Service, on any port.';

/** Adds a label to the selector. There is no command if the Pods that stay could not carry the traffic now. */
export function addLabelSteps(
  about: About,
  service: SelectorService,
  [key, value]: [string, string],
  staying: readonly Pod[],
): FixStep[] {
  const selector = { ...service.selector, [key]: value };
  const add = `Add ${key}=${value} to the selector`;
  if (about.origin === 'manifests' || readyAmong(staying).length > 0)
    return setFieldSteps(about, service, `${add}.`, '/spec/selector', selector, LOSES_TRAFFIC);
  return editSteps(about, service, {
    text: `${add}, but only once a Pod with that label is ready.`,
    change: `set spec.selector to ${JSON.stringify(selector)}`,
    interrupts: LOSES_TRAFFIC,
  });
}

/** A label that all of the serving Pods have, and none of the others. */
const tellingLabel = memoize((serving: readonly Pod[]) =>
  memoize((strays: readonly Pod[]) =>
    Object.entries(
      labelsWithout(serving[0]?.labels ?? {}, (label) => isControllerLabel(label) || isVersionLabel(label)),
    ).find(
      ([label, wanted]) =>
        serving.every(({ labels }) => labels[label] === wanted) &&
        strays.every(({ labels }) => labels[label] !== wanted),
    ),
  ),
);

export function narrowSelectorSteps(
  about: About,
  service: SelectorService,
  serving: readonly Pod[],
  strays: readonly Pod[],
): FixStep[] {
  if (withPortOf(strays, service).length > 0) {
    const text =
      'The other Pods serve another of its ports, which a narrower selector would cut off. Give each workload a Service of its own, or target the ports by name.';
    return editSteps(about, service, { text, change: 'split the Service, or give each targetPort by name' });
  }
  const telling = tellingLabel(serving)(strays);
  if (!telling) {
    const text =
      'No label tells the two apart. Add one to the Pod template of the workload that serves, and once it has rolled out, to the selector.';
    return editSteps(about, service, {
      text,
      change: 'add that label to spec.selector',
      interrupts: "That workload's Pods are replaced.",
    });
  }
  return addLabelSteps(about, service, telling, serving);
}
