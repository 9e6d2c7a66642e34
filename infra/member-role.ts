import { CfnStackSet, Names, Stack, Token } from 'aws-cdk-lib/core';
import { ArnPrincipal, type IRole, Role } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { InputError } from '../lambda/model';
import type { Settings } from '../lambda/settings';
import { memberRoleTemplate, splitRoleName } from '../lambda/settings/member-role-template';
import { readAccount } from './fleet-rights';
import { grant } from './grants';
import { settingsFrom } from './settings';

export interface MemberRoleProps {
  /** The auditor's role, which must exist already: the output RoleArn of its stack. Nothing else is trusted. */
  readonly auditorRoleArn: string;
  /**
   * The same as the auditor's `discovery.roleName`. It may begin with a path.
   * @default 'svcaudit-member'
   */
  readonly roleName?: string;
  /**
   * The same as the auditor's `discovery.externalId`.
   * @default - none is asked for
   */
  readonly externalId?: string;
  /**
   * The same as the auditor's `inspect`. With `nodeUserData` the role may read instances' user data.
   * @default - the role has no such right
   */
  readonly inspect?: { readonly nodeUserData?: boolean };
}

export function checkAuditorRoleArn(arn: string, origin: string): void {
  if (Token.isUnresolved(arn) || /^arn:[a-z-]+:iam::\d{12}:role\/[\w+=,.@/-]+$/.test(arn)) return;
  throw new InputError(`${origin}: "${arn}" is not the ARN of a role; use the output RoleArn of the auditor's stack.`);
}

/** Checks the props as the auditor checks its own, and separates the role's name from its path. */
function checked(props: MemberRoleProps, origin: string): { path: string; name: string } & Pick<Settings, 'inspect'> {
  const { auditorRoleArn, roleName, externalId } = props;
  checkAuditorRoleArn(auditorRoleArn, origin);
  const { inspect } = settingsFrom({ discovery: { roleName, externalId }, inspect: props.inspect }, origin);
  return { ...splitRoleName(roleName), inspect };
}

/** Lets the auditor find an account's clusters and sign in to them. Deploy it in one region of each account. */
export class MemberRole extends Construct {
  /** The role that this account's clusters must admit. */
  readonly role: IRole;

  constructor(scope: Construct, id: string, props: MemberRoleProps) {
    super(scope, id);
    const { path, name, inspect } = checked(props, this.node.path);
    const role = new Role(this, 'Role', {
      path,
      roleName: name,
      description: 'Lets svcaudit read the EKS clusters of this account',
      assumedBy: new ArnPrincipal(props.auditorRoleArn),
      externalIds: props.externalId === undefined ? undefined : [props.externalId],
    });
    grant(role, ...readAccount(Stack.of(this), 'all', inspect));
    this.role = role;
  }
}

export interface MemberRoleStackSetProps extends MemberRoleProps {
  /** The ids of organizational units, or that of the root. Accounts that join them later get the role too. */
  readonly units: readonly string[];
  /**
   * Whether this account is a delegated administrator for StackSets, and not the management account.
   * @default false
   */
  readonly delegatedAdmin?: boolean;
}

/** Creates the member role in every account of some units. StackSets skip the management account. */
export class MemberRoleStackSet extends Construct {
  constructor(scope: Construct, id: string, props: MemberRoleStackSetProps) {
    super(scope, id);
    const { auditorRoleArn, externalId = '', units, delegatedAdmin = false } = props;
    const { path, name, inspect } = checked(props, this.node.path);
    if (units.length === 0) throw new InputError(`${this.node.path}: units is empty; name a unit, or the root.`);
    const parameters = { AuditorRoleArn: auditorRoleArn, RoleName: name, RolePath: path, ExternalId: externalId };

    new CfnStackSet(this, 'Resource', {
      stackSetName: Names.uniqueResourceName(this, { maxLength: 80, separator: '-' }),
      description: 'Lets svcaudit read the EKS clusters of each account',
      permissionModel: 'SERVICE_MANAGED',
      callAs: delegatedAdmin ? 'DELEGATED_ADMIN' : 'SELF',
      autoDeployment: { enabled: true, retainStacksOnAccountRemoval: false },
      capabilities: ['CAPABILITY_NAMED_IAM'],
      templateBody: memberRoleTemplate({ inspect }),
      parameters: Object.entries(parameters)
        .filter(([, value]) => value !== '')
        .map(([parameterKey, parameterValue]) => ({ parameterKey, parameterValue })),
      // A role is global, so a second region would only collide with the first.
      stackInstancesGroup: [
        { regions: [Stack.of(this).region], deploymentTargets: { organizationalUnitIds: [...units] } },
      ],
      // One account that refuses must not undo the others. Each report names it until it has the role.
      operationPreferences: { maxConcurrentPercentage: 100, failureTolerancePercentage: 100 },
    });
  }
}
