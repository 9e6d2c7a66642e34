// Reads what each kustomization refers to. That tells which are bases, which files are theirs, and what would be fetched.
import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { FAILSAFE_SCHEMA, loadAll } from 'js-yaml';
import { unique } from '../../model';
import { parseYaml, YamlError } from '../../model/yaml';
import { type Fields, isFields } from '../files/text/document';
import { readSmallFile } from './small-files';

const FILE_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export interface Kustomization {
  folder: string;
  /** With its keys in lower case, since kustomize takes them in any. */
  fields: Fields;
  /** The kustomizations that it builds on, components included. */
  bases: Kustomization[];
  resources: string[];
  /** Its own file, and all the others that it reads. */
  files: string[];
  /** Why it must not be given to kustomize. */
  obstacle?: string;
}

const RESOURCE_KEYS = ['resources', 'bases', 'components'];
const PLUGIN_KEYS = ['generators', 'transformers', 'validators'];
const PATH_KEY = /^(paths?|files|envs?|crds|configurations|patches|patchesstrategicmerge|targetfilepath)$/i;
/** What kustomize takes for a URL or a Git repository, even if a folder of that name exists. */
const REMOTE = /^\s*([a-z][\w+.-]*:(\/\/|:)|[\w.-]+@|gh:|github\.com[/:])/i;

export const textsIn = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string');

/** The files that settings name, at any depth. A generator writes one as `key=path`. */
function pathsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(pathsIn);
  return Object.entries(isFields(value) ? value : {}).flatMap(([key, inner]) => [
    ...(PATH_KEY.test(key) ? textsIn(inner) : []).map((path) => path.replace(/^[^=:/]*=/, '')),
    ...pathsIn(inner),
  ]);
}

/** The files that the settings of a built-in plugin name. Undefined if that cannot be told. */
function pathsInPlugin(text: string | undefined): string[] | undefined {
  try {
    // An alias could expand without end.
    if (text === undefined || /(^|[\s[{,])&\S/.test(text)) return undefined;
    return pathsIn(loadAll(text, null, { schema: FAILSAFE_SCHEMA }));
  } catch {
    return undefined;
  }
}

/** A URL may carry a password or a token. */
const refusalToFetch = (url: string): string =>
  `it refers to ${url.replace(/(?<=\/\/).*@|\?.*/gs, '')}, and svcaudit fetches nothing`;

/** A kustomization and all that it builds on, each once. */
export function withBases(root: Kustomization): Kustomization[] {
  const all = new Set([root]);
  for (const { bases } of all) for (const base of bases) all.add(base);
  return [...all];
}

/** kustomize starts from the folder that a link leads to, so ".." may not be what the folder's name suggests. */
async function pathFrom({ folder }: Kustomization, entry: string): Promise<string> {
  const actual = resolve(await realpath(folder), entry);
  const short = isAbsolute(entry) ? entry : join(folder, entry);
  const [a, b] = await Promise.all([actual, short].map((path) => realpath(path).catch(() => undefined)));
  return a === b ? short : actual;
}

class Loader {
  private readonly byRealPath = new Map<string, Kustomization>();

  async load(folder: string): Promise<Kustomization> {
    const real = await realpath(folder);
    const known = this.byRealPath.get(real);
    if (known) return known;
    const files = FILE_NAMES.map((name) => join(folder, name)).filter((file) => existsSync(file));
    const kustomization: Kustomization = { folder, fields: {}, bases: [], resources: [], files };
    this.byRealPath.set(real, kustomization);
    const text = files[0] && (await readSmallFile(files[0]));
    try {
      if (text === undefined) kustomization.obstacle = `${folder} has no kustomization file that can be read`;
      else await this.follow(kustomization, parseYaml(text));
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      kustomization.obstacle = `${[files[0], error.line].filter(Boolean).join(':')} is not valid YAML`;
    }
    return kustomization;
  }

  private async follow(kustomization: Kustomization, written: unknown): Promise<void> {
    const entries = Object.entries(isFields(written) ? written : {});
    const fields = Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase(), value]));
    kustomization.fields = fields;
    const refuse = (cause: string): void => void (kustomization.obstacle ??= cause);
    const addFiles = (paths: string[] | undefined): void => {
      if (!paths) refuse('the settings of one of its generators or transformers cannot be checked for URLs');
      for (const path of paths ?? []) {
        if (REMOTE.test(path)) refuse(refusalToFetch(path));
        else if (!path.includes('\n')) kustomization.files.push(join(kustomization.folder, path));
      }
    };
    if (Object.keys(fields).length < entries.length) refuse('it has one key twice, in different cases');
    if (fields.helmcharts ?? fields.helmchartinflationgenerator)
      refuse("it uses kustomize's Helm plugin, and svcaudit enables no plugin");
    addFiles(pathsIn(fields));

    for (const key of [...RESOURCE_KEYS, ...PLUGIN_KEYS]) {
      const isPlugin = PLUGIN_KEYS.includes(key);
      for (const entry of textsIn(fields[key])) {
        const path = await pathFrom(kustomization, entry);
        const status = await stat(path).catch(() => undefined);
        if (REMOTE.test(entry)) refuse(refusalToFetch(entry));
        else if (status?.isDirectory()) {
          const base = await this.load(path);
          kustomization.bases.push(base);
          if (isPlugin && (await mayHoldUrl(base))) addFiles(undefined);
        } else if (status) {
          kustomization.files.push(path);
          if (isPlugin) addFiles(pathsInPlugin(await readSmallFile(path)));
          else kustomization.resources.push(path);
        } else if (isPlugin && /\bkind"? *:/.test(entry)) addFiles(pathsInPlugin(entry));
        else refuse(`it refers to ${path}, which does not exist`);
      }
    }
  }
}

/** A kustomization that makes the settings of plugins can put any of its texts in the place of a path. */
async function mayHoldUrl(root: Kustomization): Promise<boolean> {
  const texts = await Promise.all(withBases(root).flatMap(({ files }) => files.map(readSmallFile)));
  return texts.some((text) => /https?:|\\[xuU]/i.test(text ?? ''));
}

/** The kustomizations among these files. */
export async function kustomizationsAmong(files: readonly string[]): Promise<Kustomization[]> {
  const folders = files.filter((file) => FILE_NAMES.includes(basename(file))).map((file) => dirname(file));
  const loader = new Loader();
  const found: Kustomization[] = [];
  for (const folder of folders) found.push(await loader.load(folder));
  // Flux has a kind of the same name, whose file is often named so too.
  return unique(found).filter(({ fields }) => !textsIn(fields.apiversion)[0]?.includes('fluxcd.io'));
}

export const isComponent = ({ fields }: Kustomization): boolean => fields.kind === 'Component';

/** Those that no other builds on. A base is judged only as its overlays complete it. Of a cycle, each is one. */
export function outermost(all: readonly Kustomization[]): Kustomization[] {
  const bases = new Set(all.flatMap((each) => withBases(each).slice(1)));
  const tops = all.filter((each) => !bases.has(each));
  const reached = new Set(tops.flatMap(withBases));
  return [...tops, ...all.filter((each) => !reached.has(each))];
}
