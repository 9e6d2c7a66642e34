import type { KubeObject, Pod } from '../../inputs';
import { groupBy, memoize } from '../../model';
import type { Cluster } from '../cluster';
import { hasSelector, type SelectorService } from '../services/services';
import { formatLabels } from './labels';

/** Only a plain manifest has a line. What a chart or a kustomization renders is deployed as one, from whatever folders. */
const folderOf = ({ source }: Pick<KubeObject, 'source'>): string | undefined =>
  source?.line === undefined ? undefined : source.file.replace(/[^\\/]*$/, '');

const selectorKey = ({ namespace, selector }: SelectorService): string => `${namespace} ${formatLabels(selector)}`;

const foldersBySelector = memoize(({ services }: Cluster<'services'>) => {
  const alike = groupBy(services.filter(hasSelector), selectorKey);
  return new Map([...alike].map(([key, some]) => [key, new Set(some.map(folderOf))]));
});

/** Whether the strays are of other applications: each in another folder, which has its own Service with this selector. */
export function areOfOtherFolders(
  cluster: Cluster<'services'>,
  service: SelectorService,
  strays: readonly Pod[],
): boolean {
  const own = folderOf(service);
  if (cluster.about.origin !== 'manifests' || own === undefined) return false;
  const folders = foldersBySelector(cluster).get(selectorKey(service));
  return strays.map(folderOf).every((folder) => folder !== own && folders?.has(folder) === true);
}
