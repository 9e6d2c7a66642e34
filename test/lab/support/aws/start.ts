import { type AwsCall, errorReply } from './calls';
import { createEks } from './eks';
import { dispatch, forward, type Interceptor, startFront } from './front';
import {
  type ClientConfig,
  credentialsEnv,
  DEFAULT_ACCOUNT,
  DEFAULT_REGION,
  Identities,
  type Place,
} from './identities';
import { createIam } from './iam';
import { subscribe } from './inbox';
import { startMoto } from './moto';

export type Aws = Awaited<ReturnType<typeof startAws>>;
type CallPattern = Partial<Pick<AwsCall, 'service' | 'action' | 'region' | 'account' | 'principal'>>;

const SETUP_USER = ':user/lab-setup';

const matches = (call: AwsCall, pattern: CallPattern) =>
  Object.entries(pattern).every(([field, value]) => call[field as keyof CallPattern] === value);

/** Notes the keys that AssumeRole hands out, to know their holder and to check what they sign. */
const learnAssumedRoles =
  (identities: Identities): Interceptor =>
  async (call, next) => {
    if (!matches(call, { service: 'sts', action: 'AssumeRole' })) return undefined;
    const reply = await next();
    const field = (name: string) => new RegExp(`<${name}>([^<]*)`).exec((reply.body as Buffer).toString())?.[1] ?? '';
    if (reply.status === 200) {
      identities.add(new URLSearchParams(call.body.toString()).get('RoleArn') ?? '', {
        accessKeyId: field('AccessKeyId'),
        secretAccessKey: field('SecretAccessKey'),
        sessionToken: field('SessionToken'),
      });
    }
    return reply;
  };

/**
 * Starts moto behind a front. `pageSize` is the most clusters that one ListClusters gives. AWS's managed policies are
 * slow to load, and only `cdk bootstrap` needs them.
 */
export async function startAws({ pageSize = 100, hasManagedPolicies = false } = {}) {
  const identities = new Identities();
  const credentials = identities.add(`arn:aws:iam::${DEFAULT_ACCOUNT}:user/lab`, {
    accessKeyId: 'testing',
    secretAccessKey: 'testing',
  });
  const calls: AwsCall[] = [];
  const iam = createIam();
  let interceptors: Interceptor[] = [];

  const front = await startFront(identities, (call) => {
    if (call.principal?.endsWith(SETUP_USER)) return dispatch(call, emulator);
    calls.push(call);
    return dispatch(call, [iam.interceptor, ...interceptors, ...emulator]);
  });
  const endpoint = `http://127.0.0.1:${front.port}`;
  const moto = await startMoto(front.port, hasManagedPolicies).catch(async (error: unknown) => {
    await front.stop();
    throw error;
  });

  const setupConfig = ({ account = DEFAULT_ACCOUNT, region = DEFAULT_REGION }: Place = {}): ClientConfig => ({
    endpoint,
    region,
    credentials: identities.issue(`arn:aws:iam::${account}${SETUP_USER}`),
  });
  const eks = createEks(identities, setupConfig, pageSize);
  const emulator: Interceptor[] = [
    eks.interceptor,
    learnAssumedRoles(identities),
    // moto would look for Docker to run a function. Those of `deployTemplate` are answered before this.
    (call) =>
      matches(call, { service: 'lambda', action: 'Invoke' })
        ? errorReply(call, 'ResourceNotFoundException', 404)
        : undefined,
    (call) => forward(moto.port, call),
  ];

  function intercept(pattern: CallPattern, interceptor: Interceptor): () => void {
    const added: Interceptor = (call, next) => (matches(call, pattern) ? interceptor(call, next) : undefined);
    interceptors = [added, ...interceptors];
    return () => {
      interceptors = interceptors.filter((each) => each !== added);
    };
  }

  return {
    endpoint,
    /** Points the SDK of a child process here, as a user of the default account. */
    env: {
      ...credentialsEnv(credentials),
      AWS_ENDPOINT_URL: endpoint,
      AWS_REGION: DEFAULT_REGION,
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_CONFIG_FILE: '/dev/null',
      AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
    },
    /** The same for a client in this process. */
    clientConfig: (region = DEFAULT_REGION): ClientConfig => ({ endpoint, region, credentials: { ...credentials } }),
    /** For a test's own clients, in any account. Their calls are neither recorded nor intercepted. */
    setupConfig,
    /** Keys that act as the given role or user. */
    credentialsFor: (principal: string) => identities.issue(principal),
    calls,
    iam,
    addCluster: eks.addCluster,
    /** What the token webhook decided. An API server remembers an accepted token for ten seconds. */
    tokenReviews: eks.tokenReviews,
    /** Puts an interceptor before the earlier ones, and gives the function that removes it. */
    intercept,
    /** Fails the matching calls with an AWS error, and gives the function that ends it. */
    fail(pattern: CallPattern, { code = 'AccessDeniedException', status = 403, times = Infinity } = {}) {
      return intercept(pattern, (call) => (times-- > 0 ? errorReply(call, code, status) : undefined));
    },
    subscribe(topicArn: string, filterPolicy?: object) {
      const [, , , region, account] = topicArn.split(':');
      return subscribe(setupConfig({ account, region }), topicArn, filterPolicy);
    },
    motoLog: moto.log,
    async stop() {
      await Promise.all([front.stop(), moto.stop()]);
      const denials = iam.takeDenials();
      if (denials.length > 0) throw new Error(`IAM denied these requests:\n${denials.join('\n')}`);
    },
  };
}
