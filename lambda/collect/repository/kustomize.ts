import { realpath, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { parseYaml } from '../../model/yaml';
import { dig } from '../files/kinds';
import { type Kustomization, textsIn, withBases } from './kustomizations';
import { inScratchFolder, type Programs, RenderError } from './programs';
import type { Rendered } from './read-rendered';
import { readSmallFile } from './small-files';

const ORIGIN = 'config.kubernetes.io/origin';

/** Why a kustomization must not be rendered, whatever programs there are. */
export function obstacleOf(root: Kustomization): string | undefined {
  const blocked = withBases(root).find(({ obstacle }) => obstacle);
  return blocked === root ? root.obstacle : blocked && `it builds on ${blocked.folder}, and ${blocked.obstacle ?? ''}`;
}

/** The program and its first argument. */
export async function findKustomize(programs: Programs): Promise<[string, string] | undefined> {
  const [kustomize, kubectl] = await Promise.all([programs.find('kustomize'), programs.find('kubectl')]);
  if (kustomize) return [kustomize, 'build'];
  return kubectl ? [kubectl, 'kustomize'] : undefined;
}

export async function renderKustomization(root: Kustomization, programs: Programs): Promise<Rendered> {
  const obstacle = obstacleOf(root);
  if (obstacle) throw new RenderError(obstacle);
  const [program, verb] = (await findKustomize(programs)) ?? [];
  if (!program || !verb) throw new RenderError('neither kustomize nor kubectl is on the PATH');
  const real = await realpath(root.folder);
  return inScratchFolder(async (scratch) => {
    // Only a kustomization can ask for the file that each object came from, so one is wrapped around the user's.
    const wrapper = { resources: [relative(scratch, real)], buildMetadata: ['originAnnotations'] };
    await writeFile(join(scratch, 'kustomization.yaml'), JSON.stringify(wrapper));
    const fileOf: Rendered['fileOf'] = (fields) => {
      const origin = dig(fields, 'metadata', 'annotations', ORIGIN);
      const path = typeof origin === 'string' ? dig(parseYaml(origin), 'path') : undefined;
      if (typeof path !== 'string') return root.files[0] ?? root.folder;
      return join(root.folder, relative(real, resolve(scratch, path)));
    };
    return { output: await programs.output(program, [verb, '.'], scratch), fileOf };
  });
}

const patchSettingsOf = ({ fields }: Kustomization): unknown[] =>
  [fields.patches, fields.patchesstrategicmerge, fields.patchesjson6902].flat();

/** The files that patch what a kustomization renders, the outermost first. */
export const patchesOf = (root: Kustomization): string[] =>
  withBases(root).flatMap((each) =>
    patchSettingsOf(each)
      .flatMap((patch) => textsIn(dig(patch, 'path') ?? patch))
      .filter((path) => !path.includes('\n'))
      .map((path) => join(each.folder, path)),
  );

const HARMLESS_SETTING =
  /^(apiversion|kind|metadata|resources|bases|components|namespace|images|replicas|commonannotations|\w+generator|generatoroptions|patches\w*)$/;
/** A patch with none of these words leaves alone the fields that rules read. */
const BEARS_ON_RULES =
  /labels|selector|port|env|args|command|\$patch|backend|external|host|dns|rules|ingress:|egress|clusterip|servicename|\/name\b|remove/i;

/** Whether the resources of a kustomization can be judged as they are written. */
export async function changesNothingJudged(root: Kustomization): Promise<boolean> {
  const all = withBases(root);
  const settings = all.flatMap(({ fields }) => Object.keys(fields));
  if (obstacleOf(root) || !settings.every((key) => HARMLESS_SETTING.test(key))) return false;
  const patches = await Promise.all(patchesOf(root).map(readSmallFile));
  const inline = JSON.stringify(all.map(patchSettingsOf));
  return [inline, ...patches].every((text) => text !== undefined && !BEARS_ON_RULES.test(text));
}
