import { isDeepStrictEqual } from 'node:util';
import type { ResourceInput } from '../../inputs';
import { type EksCluster, eksClusterFrom } from '../../inputs/aws/eks-description';
import type { Snapshot } from '../../inputs/snapshot';
import { messageOf, STDIN } from '../../model';
import { ObjectGroup } from './coverage';
import { configzIn, dig, eksDescriptionIn, hasValidNames, inputsOfKind, isOtherData, versionIn } from './kinds';
import { Objects } from './objects';
import { FileProblem } from './problem';
import { savedSnapshot } from './saved';
import type { InputFile } from './sources';
import type { Fields, Sink } from './text/document';
import { isPrompt, isRemark } from './text/lines';
import { kindProblem } from './typos';

/** A count, and the first case to show for it. */
export class Tally {
  count = 0;
  first = '';

  add(place: string): void {
    if (this.count++ === 0) this.first = place;
  }
}

export interface ContentsOptions {
  ownerKeys?: readonly string[];
  namespace?: string;
  /** They are known to be manifests, whatever signs of a cluster they show. */
  areManifests?: boolean;
  /** The file that an object on standard input came from. The default is the template that Helm's comment names. */
  fileOf?: (fields: Fields, template: string | undefined) => string;
}

/** All that the files held. */
export class Contents {
  readonly objects: Objects;
  readonly groups: ObjectGroup[] = [];
  /** Inputs whose latest list says that there are more pages. */
  readonly unfinished = new Set<ResourceInput>();
  /** By the line of standard input at which an object starts, the file that it was rendered from. */
  readonly templates = new Map<number | undefined, string>();
  eks?: EksCluster;
  version?: string;
  saved?: { snapshot: Snapshot; file: string };

  /** Objects of any kind, lists and descriptions. */
  count = 0;
  readonly unknownKinds = new Map<string, number>();
  readonly foreignDocuments = new Tally();
  readonly misnamed = new Tally();
  readonly strayLines = new Tally();

  constructor(readonly options: ContentsOptions) {
    this.objects = new Objects(options.ownerKeys ?? []);
  }

  sinkFor({ file, found }: Pick<InputFile, 'file' | 'found'>): Sink {
    const documents = new ObjectGroup(file);
    let list = new ObjectGroup(file);
    let template: string | undefined;
    const add = (fields: Fields, line: number, group: ObjectGroup): void => {
      const original = file === STDIN ? (this.options.fileOf?.(fields, template) ?? template) : undefined;
      if (original !== undefined) this.templates.set(line, original);
      if (found && isOtherData(fields)) this.foreignDocuments.add(`${file}:${line}`);
      else this.add(fields, line, group);
    };
    return {
      template: (path) => {
        template = path;
      },
      document: (fields, line) => {
        const before = documents.size;
        add(fields, line, documents);
        if (before === 0 && documents.size > 0) this.groups.push(documents);
      },
      item: (fields, line) => add(fields, line, list),
      endOfList: (fields) => {
        this.endList(fields, list);
        list = new ObjectGroup(file);
      },
      stray: (text, line) => {
        const version = /^Server Version: (v1\.\d+\.\d+\S*)/.exec(text)?.[1];
        if (version) this.setVersion(version);
        else if (!isRemark(text) && !isPrompt(text)) this.strayLines.add(`${file}:${line}`);
      },
    };
  }

  private add(fields: Fields, line: number, group: ObjectGroup): void {
    const { kind } = fields;
    if (typeof kind !== 'string' || !/^\w{1,63}$/.test(kind)) {
      this.addOther(fields, line, group.file);
      return;
    }
    this.count++;
    if (kind === 'SvcauditSnapshot') {
      const snapshot = savedSnapshot(fields, line);
      if (this.saved && !isDeepStrictEqual(this.saved.snapshot, snapshot)) {
        throw new FileProblem(`this is a second snapshot, after ${this.saved.file}; give one at a time`, { line });
      }
      this.saved = { snapshot, file: group.file };
    } else if (this.objects.add(kind, fields, { file: group.file, line }, group)) {
      if (!hasValidNames(fields)) this.misnamed.add(`${group.file}:${line}`);
    } else {
      const problem = kindProblem(kind, fields);
      if (problem)
        throw new FileProblem(problem, { line }, problem.startsWith('this apiVersion') ? '/apiVersion' : '/kind');
      this.unknownKinds.set(kind, (this.unknownKinds.get(kind) ?? 0) + 1);
    }
  }

  private addOther(fields: Fields, line: number, file: string): void {
    const version = versionIn(fields);
    const description = eksDescriptionIn(fields);
    const configz = configzIn(fields);
    if (version) this.setVersion(version);
    else if (description) this.setEks(description, line);
    else if (configz) {
      this.count++;
      this.objects.addConfigz(configz, { file, line });
    } else if (dig(fields, 'metadata', 'name') == null) this.foreignDocuments.add(`${file}:${line}`);
    else
      throw new FileProblem(
        fields.kind == null ? 'this object has no kind' : "this object's kind is not one word, such as Service",
        { line },
      );
  }

  private setVersion(version: string): void {
    this.count++;
    this.version = version;
  }

  private setEks(description: unknown, line: number): void {
    let eks: EksCluster;
    try {
      eks = eksClusterFrom(description);
    } catch (error) {
      throw new FileProblem(messageOf(error), { line });
    }
    if (this.eks && (this.eks.arn ?? this.eks.name) !== (eks.arn ?? eks.name)) {
      throw new FileProblem('this describes a second EKS cluster, but all the files must be of one', { line });
    }
    this.count++;
    this.eks = eks;
  }

  private endList(fields: Fields, list: ObjectGroup): void {
    const kind = typeof fields.kind === 'string' ? fields.kind : '';
    const inputs = inputsOfKind(kind.replace(/List$/, ''), fields.apiVersion);
    list.form = inputs.length > 0 ? 'typed list' : 'list';
    for (const input of inputs) {
      list.inputs.add(input);
      if (dig(fields, 'metadata', 'continue')) this.unfinished.add(input);
      else this.unfinished.delete(input);
    }
    if (kind.endsWith('List')) this.count++;
    if (list.inputs.size > 0 || list.size > 0) this.groups.push(list);
  }
}
