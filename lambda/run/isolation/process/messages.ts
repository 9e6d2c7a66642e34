// What the run and a worker's process say to each other.
import type { AwsCredentialIdentity } from '@smithy/types';
import type { CallerIdentity } from '../../../discover/session';
import type { Focus } from '../../../engine/focus';
import type { Inputs } from '../../../inputs/snapshot';
import { messageOf } from '../../../model';
import type { Settings } from '../../../settings';
import type { ScopeRequest } from '../../aws-inputs';
import type { PlannedCluster } from '../../targets';

export interface Setup {
  settings: Settings;
  focus?: Focus;
  caller: CallerIdentity;
  region: string;
}

/** The run holds the role sessions and the shared scopes, so that each is obtained once for all workers. */
export type Question =
  { about: 'credentials'; account: string } | { about: 'scope'; request: ScopeRequest; known?: Inputs };

export interface Answers {
  credentials: AwsCredentialIdentity;
  scope: Inputs;
}

export type ToWorker =
  | ({ type: 'setup' } & Setup)
  | { type: 'audit'; cluster: PlannedCluster; wantsEstimate: boolean }
  | { type: 'deadline' }
  | { type: 'answer'; id: number; value?: Answers[keyof Answers]; error?: object };

export type FromWorker =
  | { type: 'progress'; status: string }
  | { type: 'estimate'; megabytes: number }
  | { type: 'question'; id: number; question: Question }
  /** The cluster's time is up, so the run should answer with what it has. */
  | { type: 'hurry'; id: number }
  | { type: 'result'; json: string }
  | { type: 'too-large' }
  | { type: 'uncaught'; message: string };

/** Cloning an Error would drop the fields by which an AWS error is explained. */
export function errorFields(error: unknown): object {
  const { name, code, $metadata } = Object(error) as Record<string, unknown>;
  return { name, code, $metadata, message: messageOf(error) };
}
