import { InputError } from '../../../../lambda/model';
import type { Settings } from '../../../../lambda/settings';
import { type MemberRoleOptions, memberRoleTemplate } from '../../../../lambda/settings/member-role-template';
import { cloudFormationFile } from './cloudformation';
import type { AccessFileOptions } from './file';
import { memberRoleModule } from './member-role';
import { terraformFile } from './terraform';
import { yamlFile } from './yaml';

export type AccessFormat = 'yaml' | 'terraform' | 'cloudformation';

/** A file to commit, for a fleet that is run from Git. */
export function accessFile(format: AccessFormat, options: AccessFileOptions): string {
  if (format === 'terraform') return terraformFile(options);
  if (format === 'cloudformation') return cloudFormationFile(options);
  if (options.viewPolicy) {
    throw new InputError('--view-policy stands in for the YAML; use it with --format terraform or cloudformation');
  }
  return yamlFile(options.memberRole);
}

/** The IAM role for each account of a fleet. Its YAML is CloudFormation's. */
export const memberRoleFile = (format: AccessFormat, options: MemberRoleOptions & Pick<Settings, 'inspect'>): string =>
  format === 'terraform' ? memberRoleModule(options) : memberRoleTemplate(options);
