// The one place that knows @cloud-copilot/iam-simulate, which evaluates policies as IAM does.
import { requireIamSimulator } from '../../install';
import type { Json } from '../../kube-client';

export interface Request {
  action: string;
  /** An ARN, or `*` for an action that takes no resource. */
  resource: string;
  /** Values of condition keys. */
  context?: Record<string, string | undefined>;
}

export interface Question extends Request {
  /** The ARN of a role, or the name of a service such as `cloudwatch.amazonaws.com`. */
  principal: string;
  resourceAccount: string;
  identityStatements: Json[];
  /** Of the resource's policy, which for a role is its trust policy. */
  resourceStatements: Json[];
}

/** `allowedBy` has the positions of the identity's statements that allow it. */
export type Verdict = { allowedBy: number[] } | { refusal: string };

/** The simulator drops the keys of an encryption context. Under a tag's name, in policy and request alike, it keeps them. */
const withKeptKeys = (value: Json): Json =>
  JSON.parse(JSON.stringify(value).replaceAll('"kms:EncryptionContext:', '"aws:PrincipalTag/EncryptionContext-'));

const policyOf = (statements: Json[]) => ({
  Version: '2012-10-17',
  Statement: statements.map((statement, position) => ({ ...statement, Sid: String(position) })),
});

/** Whatever the simulator cannot judge in full is refused. */
export async function simulate(question: Question): Promise<Verdict> {
  const {
    principal,
    action,
    resource,
    resourceAccount,
    context = {},
    identityStatements,
    resourceStatements,
  } = question;
  const { runSimulation } = await requireIamSimulator();
  const simulation = {
    request: { principal, action, resource: { resource, accountId: resourceAccount }, contextVariables: context },
    identityPolicies: identityStatements.length > 0 ? [{ name: 'role', policy: policyOf(identityStatements) }] : [],
    resourcePolicy: resourceStatements.length > 0 ? policyOf(resourceStatements) : undefined,
    serviceControlPolicies: [],
    resourceControlPolicies: [],
  };
  const { resultType, errors, overallResult, result } = await runSimulation(withKeptKeys(simulation), {});
  if (resultType === 'error') return { refusal: `the lab cannot judge it: ${JSON.stringify(errors)}` };
  if (resultType !== 'single') return { refusal: 'the lab cannot judge it: add its resource to iam/requests.ts' };
  if (result.ignoredContextKeys.length > 0)
    return { refusal: `the lab cannot judge it: the simulator ignores ${result.ignoredContextKeys.join(', ')}` };
  if (overallResult !== 'Allowed')
    return { refusal: overallResult === 'ExplicitlyDenied' ? 'a policy denies it' : 'no policy allows it' };
  const allowing: Json[] = result.analysis.identityAnalysis?.allowStatements ?? [];
  return { allowedBy: allowing.map(({ statement }) => Number(statement.sid())) };
}
