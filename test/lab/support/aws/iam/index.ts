// moto enforces no policy, so the front judges every call of a role that a template made.
import type { Json } from '../../kube-client';
import { type AwsCall, errorReply } from '../calls';
import type { Interceptor } from '../front';
import type { Stack } from '../intrinsics';
import { Policies } from './policies';
import { requestsOf, SECRETS_KEY } from './requests';
import { serviceRequests } from './service-requests';
import { type Request, simulate } from './simulator';

/** Where a service's refusal is not named AccessDeniedException. */
const REFUSAL_CODES: Record<string, string> = {
  ec2: 'UnauthorizedOperation',
  elasticloadbalancing: 'AccessDenied',
  s3: 'AccessDenied',
  sns: 'AuthorizationError',
  sts: 'AccessDenied',
};

const accountOf = (arn: string) => arn.split(':')[4] || undefined;

const defaultKeyPolicy = (key: string) => {
  const AWS = `arn:${key.split(':')[1]}:iam::${accountOf(key)}:root`;
  return [{ Effect: 'Allow', Principal: { AWS }, Action: 'kms:*', Resource: '*' }];
};

export function createIam() {
  const policies = new Policies();
  const organizationOf = new Map<string | undefined, string>();
  const denials = new Set<string>();
  /** As "ROLE POSITION ACTION", what each statement of a role has allowed. */
  const used = new Set<string>();
  let stateMachineRole: string | undefined;

  /** Gives the denial, if it is one. */
  async function judge(principal: string, request: Request, place: { account: string; region: string }) {
    const { action, resource } = request;
    const resourceAccount = accountOf(resource) ?? place.account;
    const identityStatements = policies.ofIdentity.get(principal) ?? [];
    const holder = action.startsWith('s3:') ? resource.replace(/\/.*/s, '') : resource;
    const verdict = await simulate({
      ...{ principal, action, resource, resourceAccount, identityStatements },
      resourceStatements: resource.endsWith(SECRETS_KEY)
        ? defaultKeyPolicy(resource)
        : (policies.ofResource.get(holder) ?? []),
      context: {
        // The lab speaks plain HTTP where the SDK would use TLS.
        'aws:SecureTransport': 'true',
        'aws:RequestedRegion': place.region,
        'aws:ResourceAccount': resourceAccount,
        'aws:PrincipalOrgID': organizationOf.get(accountOf(principal)),
        'aws:ResourceOrgID': organizationOf.get(resourceAccount),
        ...request.context,
      },
    });
    if ('refusal' in verdict) {
      const denial = `${principal} is not authorized to perform ${action} on ${resource}: ${verdict.refusal}`;
      denials.add(denial);
      return denial;
    }
    for (const position of verdict.allowedBy) used.add(`${principal} ${position} ${action}`);
    return undefined;
  }

  const interceptor: Interceptor = async (call: AwsCall) => {
    const principal = call.principal ?? stateMachineRole;
    if (principal === undefined || !policies.ofIdentity.has(principal)) return undefined;
    for (const request of requestsOf(call, policies)) {
      const denial = await judge(principal, request, call);
      if (denial) return errorReply(call, REFUSAL_CODES[call.service] ?? 'AccessDeniedException', 403, denial);
    }
    return undefined;
  };

  return {
    interceptor,
    /** From now on the stack's policies hold. What AWS's services need to run the stack is judged at once. */
    async enforce(stack: Stack) {
      policies.load(stack);
      // moto's state machines do not sign with their role, so their calls count as those of the last one deployed.
      for (const { RoleArn } of stack.resourcesOf('AWS::StepFunctions::StateMachine')) {
        stateMachineRole = stack.resolve(RoleArn);
      }
      for (const request of serviceRequests(stack, policies)) await judge(request.principal, request, stack);
    },
    joinOrganization(id: string, accounts: string[]) {
      for (const account of accounts) organizationOf.set(account, id);
    },
    /** The denials since the last call. One that no test takes makes `aws.stop()` fail. */
    takeDenials() {
      const taken = [...denials];
      denials.clear();
      return taken;
    },
    /** What a role's statements allow and no request has needed. */
    unusedActions(role: string): string[] {
      const statements = policies.ofIdentity.get(role);
      if (!statements) throw new Error(`No template made ${role}.`);
      const unusedOf = ({ Effect, Action }: Json, position: number): string[] =>
        Effect === 'Allow'
          ? [Action].flat().filter((action) => !used.has(`${role} ${position} ${action.replace(/\*$/, '')}`))
          : [];
      return statements.flatMap(unusedOf).sort();
    },
  };
}
