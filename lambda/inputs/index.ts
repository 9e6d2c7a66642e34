import type { z } from 'zod';
import { apiServerFlags } from './api-server-flags';
import { AWS_INPUTS, type AwsInputName } from './aws';
import { certificate } from './certificate';
import type { Declaration } from './declaration';
import { KINDS } from './kinds';
import type { Resource } from './kinds/kind';

export * from './kinds';
export type { Resource };

/** The inputs that an API server gives beside its objects. */
export const SERVER_INPUTS = { certificate, apiServerFlags };

const DECLARED = { ...KINDS, ...SERVER_INPUTS, ...AWS_INPUTS };

export type InputItems = { [Name in keyof typeof DECLARED]: z.infer<(typeof DECLARED)[Name]['item']> };
export type InputName = keyof InputItems;
export type ResourceInput = keyof typeof KINDS;
export type ServerInputName = keyof typeof SERVER_INPUTS;

export const INPUTS: Readonly<Record<InputName, Declaration>> = DECLARED;

export const INPUT_NAMES = Object.keys(INPUTS) as InputName[];
export const RESOURCE_INPUTS = Object.keys(KINDS) as ResourceInput[];

export const RESOURCES = Object.fromEntries(RESOURCE_INPUTS.map((input) => [input, KINDS[input].api])) as Readonly<
  Record<ResourceInput, Resource>
>;

export const isResourceInput = (input: string): input is ResourceInput => Object.hasOwn(KINDS, input);
export const isServerInput = (input: string): input is ServerInputName => Object.hasOwn(SERVER_INPUTS, input);

/** A stored report may name an input that this release does not know. */
export const describeInput = (input: string): string =>
  (INPUTS as Partial<Record<string, Declaration>>)[input]?.label ?? input;

/** Whether a role that the first release granted refuses this input. */
export const isNewInput = (input: InputName): boolean => INPUTS[input].since !== undefined;

/** The inputs from whose items an AWS input is read. */
export const followedBy = (input: AwsInputName): InputName[] =>
  INPUT_NAMES.filter((name) => Object.values(AWS_INPUTS[input].after ?? {}).includes(INPUTS[name]));
