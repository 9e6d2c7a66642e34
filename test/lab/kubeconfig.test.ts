// Each way that a kubeconfig can lead to a cluster, through `svcaudit snapshot`.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttpsServer, request } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import type { Io } from '../../cli/io';
import { accessFor } from '../../cli/kubeconfig/access';
import { loadKubeconfig } from '../../cli/kubeconfig/load';
import { apiConnection } from '../../lambda/collect/kubernetes/https-transport';
import { RULE_IDS } from '../../lambda/rules';
import { svcaudit } from '../support/cli';
import {
  type ControlPlane,
  type Json,
  listen,
  output,
  scenarios,
  startControlPlane,
  startSilentListener,
  tool,
  waitFor,
} from './support';
import { startFaultyProxy } from './support/faulty-proxy';
import { grantAuditor } from './support/live';

let plane: ControlPlane;
const inDir = (name: string) => join(plane.dir, name);
const env = { PATH: process.env.PATH };

beforeAll(async () => {
  plane = await startControlPlane();
  await scenarios.endpointsStayEmpty(plane);
  await grantAuditor(plane);
  const request =
    'req -x509 -config /dev/null -newkey rsa:2048 -nodes -keyout client.key -out client.crt -subj /CN=me/O=svcaudit';
  await output(await tool('openssl'), `${request} -CA ca.crt -CAkey ca.key`.split(' '), { cwd: plane.dir });
  writeFileSync(inDir('token'), `${plane.tokens.auditor}\n`);
});
afterAll(() => plane.stop());

/** It lies beside the control plane's files, and names them by relative paths. */
function kubeconfig(cluster: Json = {}, user: Json = { token: plane.tokens.auditor }) {
  const file = inDir(randomUUID());
  const config = {
    clusters: [{ name: 'lab', cluster: { server: plane.url, 'certificate-authority': 'ca.crt', ...cluster } }],
    users: [{ name: 'lab', user }],
    contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab' } }],
    'current-context': 'lab',
  };
  writeFileSync(file, JSON.stringify(config));
  return file;
}

const snapshot = (file: string, ...args: string[]) => svcaudit(['snapshot', '--kubeconfig', file, ...args], { env });

async function expectRead(file: string) {
  const { status, stdout, stderr } = await snapshot(file);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const { inputs } = JSON.parse(stdout);
  expect(inputs.services.items).toContainEqual(expect.objectContaining({ name: 'cart' }));
  return inputs;
}

async function expectUnread(file: string, cause: RegExp, ...args: string[]) {
  expect(await snapshot(file, ...args)).toEqual({ status: 3, stdout: '', stderr: expect.stringMatching(cause) });
}

const plugin = (script: string, more = {}) => ({
  exec: { apiVersion: 'client.authentication.k8s.io/v1', command: 'sh', args: ['-c', script], ...more },
});

describe('credentials', () => {
  test('a client certificate', () =>
    expectRead(kubeconfig({}, { 'client-certificate': 'client.crt', 'client-key': 'client.key' })));

  test('a token file', () => expectRead(kubeconfig({}, { tokenFile: 'token' })));

  test('impersonation', async () => {
    await expectRead(kubeconfig({}, { token: plane.tokens.admin, as: 'someone', 'as-groups': ['svcaudit'] }));
    await expectUnread(kubeconfig({}, { token: plane.tokens.admin, as: 'someone' }), /forbidden/);
  });

  test('an impersonated uid and extras reach the server as kubectl sends them', async () => {
    const someone = { as: 'zoë', 'as-uid': '42', 'as-user-extra': { 'example.com/scopes': ['view', 'é'] } };
    const file = kubeconfig({}, { token: plane.tokens.admin, ...someone });
    const { send, close } = apiConnection(accessFor(loadKubeconfig(file, {}), 'lab', { env } as unknown as Io));
    const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
    const answer = await send(
      { path, accept: 'application/json', signal: AbortSignal.timeout(60_000) },
      (url, options) =>
        request(url, { ...options, method: 'POST' })
          .setHeader('content-type', 'application/json')
          .end(Buffer.from('{}')),
    );
    close();
    const ours = JSON.parse(Buffer.from(answer.body).toString()).status.userInfo;
    const kubectls = JSON.parse(await plane.kubectl(['--kubeconfig', file, 'auth', 'whoami', '-o', 'json'])).status
      .userInfo;
    expect(ours).toMatchObject({ username: 'zoë', uid: '42', extra: someone['as-user-extra'] });
    expect(ours).toEqual(kubectls);
  });

  test('a password is sent in place of a plugin, to a proxy that asks for one', async () => {
    const seen = new Set();
    const gateway = await listen(
      createHttpsServer(plane.tls, ({ headers }, response) => {
        seen.add(headers.authorization);
        response.writeHead(401).end();
      }),
    );
    const server = `https://127.0.0.1:${gateway.port}`;
    await expectUnread(kubeconfig({ server }, { username: 'me', password: 'a:b', ...plugin('exit 1') }), /401/);
    await gateway.stop();
    expect([...seen]).toEqual([`Basic ${btoa('me:a:b')}`]);
  });

  test.each([
    [{ token: 'a', password: 'b' }, /has both a token and a password/],
    [{ token: 'a', 'as-uid': '42' }, /impersonates a uid, groups or extras, but no user/],
  ])('%j is refused, as by kubectl', async (user, cause) => {
    const file = kubeconfig({}, user);
    await expect(plane.kubectl(['--kubeconfig', file, 'get', 'services'])).rejects.toThrow(
      /more than one authentication method|without impersonating a user/,
    );
    expect(await snapshot(file)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
  });

  test('a plugin, at a relative path, that is given its variables and runs once', async () => {
    const script = `#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >> ${inDir('calls')}\necho '{"status":{"token":"'$TOKEN'"}}'`;
    writeFileSync(inDir('plugin'), script, { mode: 0o755 });
    const more = {
      command: './plugin',
      provideClusterInfo: true,
      env: [{ name: 'TOKEN', value: plane.tokens.auditor }],
    };
    await expectRead(kubeconfig({}, plugin('', more)));
    expect(JSON.parse(readFileSync(inDir('calls'), 'utf8'))).toMatchObject({
      spec: { interactive: false, cluster: { server: plane.url } },
    });
  });

  test('a plugin that gives a client certificate', async () => {
    const [clientCertificateData, clientKeyData] = ['client.crt', 'client.key'].map((name) =>
      readFileSync(inDir(name), 'utf8'),
    );
    writeFileSync(inDir('credential'), JSON.stringify({ status: { clientCertificateData, clientKeyData } }));
    await expectRead(kubeconfig({}, plugin(`cat ${inDir('credential')}`)));
  });

  test.each<[string, Json, RegExp]>([
    [
      'a plugin that fails',
      plugin('echo Session expired >&2; exit 7'),
      /Session expired\n.*plugin sh failed \(status 7\)/,
    ],
    ['a plugin that is missing', plugin('', { command: 'no-such-plugin' }), /no-such-plugin is not installed/],
    [
      'a plugin that prints something else',
      plugin('echo a-bare-token'),
      /^(?!.*a-bare-token).*printed no ExecCredential/,
    ],
    [
      'a key of another certificate',
      { 'client-certificate': 'client.crt', 'client-key': 'token' },
      /certificate and its key cannot be used/,
    ],
    ['a token with a line break', { token: 'one\ntwo' }, /characters that no token has/],
  ])('%s is named', (_name, user, cause) => expectUnread(kubeconfig({}, user), cause));

  test('a plugin that hangs is ended at the timeout', async () => {
    await expectUnread(
      kubeconfig({}, plugin(`echo $$ > ${inDir('pid')}; exec sleep 600`)),
      /time allowed/,
      '--timeout',
      '3s',
    );
    const pid = Number(readFileSync(inDir('pid'), 'utf8'));
    await waitFor('the plugin to end', () => (expect(() => process.kill(pid, 0)).toThrow(), true));
  });
});

describe('the way to the server', () => {
  const port = () => Number(new URL(plane.url).port);
  const byName = () => ({ server: `https://localhost:${port()}` });

  test('the name in its certificate is checked, against tls-server-name if there is one', async () => {
    await expectUnread(kubeconfig(byName()), /certificate is for another name/);
    await expectUnread(kubeconfig({ 'tls-server-name': 'other' }), /certificate is for another name/);
    await expectRead(kubeconfig({ ...byName(), 'tls-server-name': 'kubernetes' }));
  });

  test('without a CA it is untrusted, unless the check is turned off', async () => {
    await expectUnread(kubeconfig({ 'certificate-authority': null }), /not signed/);
    await expectRead(kubeconfig({ 'certificate-authority': null, 'insecure-skip-tls-verify': true }));
  });

  test('a path prefix', async () => {
    const prefix = '/k8s/clusters/c-1';
    const proxy = await startFaultyProxy(plane, ({ url }) =>
      url.pathname.startsWith(`${prefix}/`) ? void (url.pathname = url.pathname.slice(prefix.length)) : { status: 404 },
    );
    await expectRead(kubeconfig({ server: `${proxy.url}${prefix}/` })).finally(() => proxy.stop());
  });

  test('plain HTTP, as from kubectl proxy, gets no token and has no certificate', async () => {
    const tokens = new Set();
    const front = await listen(
      createServer(({ url = '', headers }, response) => {
        tokens.add(headers.authorization);
        plane.api.request('GET', url).then(
          (body) => response.end(JSON.stringify(body)),
          () => response.writeHead(404).end(),
        );
      }),
    );
    const inputs = await expectRead(kubeconfig({ server: `http://127.0.0.1:${front.port}` })).finally(() =>
      front.stop(),
    );
    expect(inputs.certificate).toEqual({ state: 'absent' });
    expect([...tokens]).toEqual([undefined]);
  });

  test('an HTTP proxy, through which TLS is still checked', async () => {
    const proxy = await listen(
      createServer().on('connect', ({ headers }, client) => {
        if (headers['proxy-authorization'] !== `Basic ${btoa('me:secret')}`)
          return void client.end('HTTP/1.1 407 No\r\n\r\n');
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        const upstream = connect(port(), '127.0.0.1').on('error', () => client.destroy());
        client
          .on('close', () => upstream.destroy())
          .pipe(upstream)
          .pipe(client);
      }),
    );
    const through = { 'proxy-url': `http://me:secret@127.0.0.1:${proxy.port}` };
    expect((await expectRead(kubeconfig(through))).certificate.items[0].addresses).toContain('10.96.0.1');
    expect([1, 2, 3, 4]).toContain(proxy.connections());
    await expectUnread(kubeconfig({ ...through, ...byName() }), /certificate is for another name/);
    await expectUnread(kubeconfig({ 'proxy-url': `http://127.0.0.1:${proxy.port}` }), /proxy refused.*407/);
    await proxy.stop();
  });

  test('a SOCKS proxy', async () => {
    const proxy = await listen(
      createTcpServer((client) => {
        client.once('data', () => {
          client.write(Buffer.from([5, 0]));
          client.once('data', () => {
            client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
            const upstream = connect(port(), '127.0.0.1').on('error', () => client.destroy());
            client
              .on('close', () => upstream.destroy())
              .pipe(upstream)
              .pipe(client);
          });
        });
      }),
    );
    await expectRead(kubeconfig({ 'proxy-url': `socks5://127.0.0.1:${proxy.port}` })).finally(() => proxy.stop());
    expect(proxy.connections()).toBeGreaterThan(0);
  });

  test('a proxy that stays silent does not outlast the timeout', async () => {
    const silent = await startSilentListener();
    await expectUnread(
      kubeconfig({ 'proxy-url': `http://127.0.0.1:${silent.port}` }),
      /time allowed/,
      '--timeout',
      '1s',
    );
    await silent.stop();
  });
});

describe('a saved Snapshot', () => {
  const scan = async (...args: string[]) => {
    const { stdout } = await svcaudit(['scan', ...args, '--format', 'json', '--grace', '0s'], { env });
    const [{ id, name, status, findings }] = JSON.parse(stdout).clusters;
    return { id, name, status, findings: findings.map((finding: Json) => [finding.id, finding.message, finding.fix]) };
  };

  test('is audited as the cluster itself was', async () => {
    const file = kubeconfig();
    expect(await snapshot(file, inDir('saved.json'))).toEqual({ status: 0, stdout: '', stderr: '' });
    const live = await scan('--kubeconfig', file);
    expect(live.findings).toHaveLength(3);
    expect(await scan(inDir('saved.json'))).toEqual(live);
  });

  test('with a part missing is written, and says so', async () => {
    const proxy = await startFaultyProxy(plane, ({ url }) =>
      url.pathname === '/api/v1/nodes' ? { status: 403 } : undefined,
    );
    const { status, stdout, stderr } = await snapshot(kubeconfig({ server: proxy.url })).finally(() => proxy.stop());
    expect({ status, stderr }).toEqual({
      status: 3,
      stderr: 'svcaudit: nodes could not be read: access is forbidden (HTTP 403)\n',
    });
    expect(JSON.parse(stdout).inputs.nodes.state).toBe('unavailable');
  });

  test('that cannot be written is a failure that names the file', async () => {
    const { status, stderr } = await snapshot(kubeconfig(), inDir('no/such.json'));
    expect({ status, stderr }).toEqual({ status: 4, stderr: expect.stringMatching(/no\/such.json: no such file/) });
  });

  test('asks for nothing that no enabled rule reads', async () => {
    const proxy = await startFaultyProxy(plane);
    const off = RULE_IDS.filter((id) => id !== 'external-name-is-ip').map((id) => [id, 'off']);
    writeFileSync(inDir('settings.yaml'), JSON.stringify({ rules: Object.fromEntries(off) }));
    await snapshot(kubeconfig({ server: proxy.url }), '--config', inDir('settings.yaml')).finally(() => proxy.stop());
    expect(proxy.requests.map(({ url }) => url.pathname).sort()).toEqual([
      '/api/v1/namespaces',
      '/api/v1/services',
      '/version',
    ]);
  });
});
