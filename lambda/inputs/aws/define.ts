import type { z } from 'zod';
import type { ListItems } from '../../aws/calls';
import type { Declaration } from '../declaration';
import type { EksCluster } from './eks-description';

/** What a reader is told in each scope. It is told no more, since all the clusters in the scope share its result. */
interface Subjects {
  region: unknown;
  vpc: { vpcId: string };
  cluster: { cluster: EksCluster };
}

export type AwsScope = keyof Subjects;

/** The `inspect` settings. Each allows a reading that may meet secrets. */
export interface Inspect {
  nodeUserData: boolean;
}

export interface AwsInput<Item = unknown, Scope extends AwsScope = AwsScope> {
  scope: Scope;
  /** How reports name it. */
  label: string;
  /** Each IAM action with its resource, which is `*` or the last part of an ARN, such as `cluster/*`. */
  rights: Readonly<Record<string, string>>;
  /** The release that first needs these rights, unless that is the first release. */
  since?: string;
  /** Without this `inspect` setting it is not read, and no role has its rights. */
  optIn?: keyof Inspect;
  /** Gives the items their type, and checks those of a saved snapshot. */
  item: z.ZodType<Item>;
  /** The inputs whose items the reader is given. One that is not wanted, or could not be read, gives none. */
  after?: Readonly<Record<string, Declaration>>;
  /** A cheap call in place of `read`, for `access check`, which reads none of the objects that this input follows. */
  tryRights?(context: { list: ListItems }): Promise<never[]>;
  read(context: { list: ListItems }, earlier: Record<string, unknown[]>): Promise<Item[]>;
}

/** The reader can make only the calls that `rights` names. Only a cluster's input can follow a kind or another scope. */
export const defineAwsInput = <
  Item,
  Scope extends AwsScope,
  Action extends string,
  After extends Record<string, Scope extends 'cluster' ? Declaration : AwsInput<unknown, Scope>>,
>(
  declaration: Omit<AwsInput<Item, Scope>, 'rights' | 'after' | 'tryRights' | 'read'> & {
    rights: Record<Action, string>;
    after?: After;
    tryRights?(context: { list: ListItems<Action> }): Promise<never[]>;
    read(
      context: Subjects[Scope] & { list: ListItems<Action> },
      earlier: { [Name in keyof After]: z.output<After[Name]['item']>[] },
    ): Promise<NoInfer<Item>[]>;
  },
): AwsInput<Item, Scope> => declaration;
