import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { DEFAULT_ACCOUNT, type Identities } from './identities';

export interface AwsCall {
  /** The signing name, which is also the prefix of its IAM actions: `eks`, `s3`, `states`. */
  service: string;
  /** The API's name for it, or the method and path of a REST call that `REST_ACTIONS` lacks. */
  action: string;
  region: string;
  accessKey: string;
  account: string;
  /** The ARN of the user or role that holds the key. Unset for the calls that moto's state machines make. */
  principal?: string;
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Reply {
  status?: number;
  headers?: IncomingHttpHeaders;
  /** Anything but text or bytes is sent as JSON. */
  body?: string | Buffer | object;
}

/** By service, a pattern of "METHOD /path" for each action. A `*` is one segment of the path. */
const REST_ACTIONS: Record<string, Record<string, string>> = {
  eks: {
    ListClusters: 'GET /clusters',
    DescribeCluster: 'GET /clusters/*',
    ListAddons: 'GET /clusters/*/addons',
    DescribeAddon: 'GET /clusters/*/addons/*',
    ListNodegroups: 'GET /clusters/*/node-groups',
    DescribeNodegroup: 'GET /clusters/*/node-groups/*',
    ListAccessEntries: 'GET /clusters/*/access-entries',
    CreateAccessEntry: 'POST /clusters/*/access-entries',
    DescribeAccessEntry: 'GET /clusters/*/access-entries/*',
    UpdateAccessEntry: 'POST /clusters/*/access-entries/*',
    DeleteAccessEntry: 'DELETE /clusters/*/access-entries/*',
    ListAssociatedAccessPolicies: 'GET /clusters/*/access-entries/*/access-policies',
    AssociateAccessPolicy: 'POST /clusters/*/access-entries/*/access-policies',
    DisassociateAccessPolicy: 'DELETE /clusters/*/access-entries/*/access-policies/*',
    TagResource: 'POST /tags/*',
    UntagResource: 'DELETE /tags/*',
  },
  lambda: { Invoke: 'POST /*/functions/*/invocations' },
  ses: { SendEmail: 'POST /v2/email/outbound-emails' },
  s3: {
    ListObjectsV2: 'GET /*/?',
    GetObject: 'GET /*/.+',
    HeadObject: 'HEAD /*/.+',
    PutObject: 'PUT /*/.+',
    DeleteObject: 'DELETE /*/.+',
  },
};

const isForm = (headers: IncomingHttpHeaders) => headers['content-type']?.includes('x-www-form-urlencoded');

function actionOf({ service, method, url, headers, body }: Omit<AwsCall, 'action' | 'account'>): string {
  const target = headers['x-amz-target']?.toString().split('.').pop();
  if (target) return target;
  if (isForm(headers)) return new URLSearchParams(body.toString()).get('Action') ?? '';
  const route = `${method} ${url.pathname}`;
  const matches = ([, pattern]: [string, string]) => new RegExp(`^${pattern.replaceAll('*', '[^/]+')}$`).test(route);
  return Object.entries(REST_ACTIONS[service] ?? {}).find(matches)?.[0] ?? route;
}

export async function readCall(request: IncomingMessage, identities: Identities): Promise<AwsCall> {
  const { method = '', headers } = request;
  const scope = /Credential=([^,]+)/.exec(headers.authorization ?? '')?.[1] ?? '';
  const [accessKey = '', , region = '', service = ''] = scope.split('/');
  const url = new URL(`http://127.0.0.1${request.url}`);
  const call = { service, region, accessKey, method, url, headers, body: await buffer(request) };
  const { account = DEFAULT_ACCOUNT, principal } = identities.find(accessKey) ?? {};
  return { ...call, action: actionOf(call), account, principal };
}

/** An error in the protocol of the call's service, so that the SDK throws one whose `name` is `code`. */
export function errorReply(call: AwsCall, code: string, status: number, message = `The lab answered ${code}.`): Reply {
  const error = `<Error><Code>${code}</Code><Message>${message}</Message></Error>`;
  const xml = (body: string) => ({ status, headers: { 'content-type': 'text/xml' }, body });
  if (call.service === 's3') return xml(error);
  if (call.service === 'ec2') return xml(`<Response><Errors>${error}</Errors></Response>`);
  if (isForm(call.headers)) return xml(`<ErrorResponse>${error}</ErrorResponse>`);
  return { status, headers: { 'x-amzn-errortype': code }, body: { __type: code, message } };
}
