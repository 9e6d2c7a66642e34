import { SNSClient } from '@aws-sdk/client-sns';
import { folderStore } from '../../../lambda/publish/folder-store';
import { snsNotifier } from '../../../lambda/publish/sns';
import { type Invocation, summarize } from '../../../lambda/run/invocation';
import { publishRun } from '../../../lambda/run/publish';
import { parseSettings, type SettingsInput } from '../../../lambda/settings';
import { cluster, night } from '../../support/audits';
import { fakeAws } from '../../support/aws-stubs';
import { useFolder } from '../../support/stores';

const MAIN = 'arn:aws:sns:eu-west-1:111122223333:audits';
const ONCALL = 'oncall@example.com';
const folder = useFolder();

const subscription = (endpoint: string, state = `${MAIN}:1`) =>
  `<member><Protocol>${endpoint.includes('@') ? 'email' : 'sqs'}</Protocol><Endpoint>${endpoint}</Endpoint>` +
  `<SubscriptionArn>${state}</SubscriptionArn></member>`;
const QUEUE = subscription('arn:aws:sqs:eu-west-1:111122223333:tickets');

/** Publishes a night. `subscriptions` go by the topic's name, one to a page; without them SNS refuses to list. */
async function publish(
  notify: SettingsInput['notify'],
  subscriptions?: Record<string, string[]>,
  { number = 1, alarmsArn = undefined as string | undefined } = {},
) {
  let [time, listings] = [0, 0];
  const sent: { topic: string; message: string; time: number }[] = [];
  const aws = await fakeAws((_, response, body) => {
    const { Action, TopicArn = '', Message = '', NextToken = '0' } = Object.fromEntries(new URLSearchParams(body));
    const topic = TopicArn.replace(/.*:/, '');
    const answer = (result: string) =>
      response.end(`<${Action}Response><${Action}Result>${result}</${Action}Result></${Action}Response>`);
    if (Action === 'Publish') {
      sent.push({ topic, message: Message, time });
      return answer('<MessageId>1</MessageId>');
    }
    listings++;
    if (!subscriptions)
      return response
        .writeHead(403)
        .end('<ErrorResponse><Error><Code>AuthorizationError</Code></Error></ErrorResponse>');
    const [page = '', ...later] = (subscriptions[topic] ?? []).slice(Number(NextToken));
    const next = later.length > 0 ? `<NextToken>${Number(NextToken) + 1}</NextToken>` : '';
    return answer(`<Subscriptions>${page}</Subscriptions>${next}`);
  });
  const clock = { now: () => time, sleep: (milliseconds: number) => Promise.resolve((time += milliseconds)) };
  const notifier = snsNotifier(new SNSClient(aws.own), MAIN, { alarmsArn, clock });
  const published = await publishRun(night(number, [cluster('prod')]), parseSettings({ notify }), {
    store: folderStore(folder()),
    notifier,
  }).finally(() => aws.stop());
  return { published, warnings: published.report.warnings, sent, listings };
}

test('an address that is confirmed, in whatever case and on whatever page, is no cause for a warning', async () => {
  const { published } = await publish({ emails: [ONCALL] }, { audits: [QUEUE, subscription('OnCall@example.com')] });
  expect(published.report).toMatchObject({ warnings: [], subscribers: { lacking: [] } });
});

test.each([
  ['is pending', [subscription(ONCALL, 'PendingConfirmation')]],
  ['unsubscribed', [subscription(ONCALL, 'Deleted')]],
  ['expired', []],
])('if the only address %s, the report, its page, the log and the reply say so', async (_, audits) => {
  const { published, warnings } = await publish({ emails: [ONCALL] }, { audits });
  expect(warnings).toEqual([
    "The main topic audits has no confirmed subscriber, so the fleet's report reaches nobody. " +
      'Confirm the email "AWS Notification - Subscription Confirmation". If it is over two days old or someone unsubscribed, ' +
      `ask for another: aws sns subscribe --region eu-west-1 --topic-arn ${MAIN} --protocol email --notification-endpoint ${ONCALL}`,
  ]);
  const page = await folderStore(folder()).get(`runs/${published.report.runId}/report.html`);
  expect(page?.body.toString()).toContain('audits has no confirmed subscriber');
  const logged: unknown[] = [];
  const log = { info: () => undefined, warn: (message: unknown) => void logged.push(message) };
  expect([summarize({ log } as unknown as Invocation, published).warnings, logged]).toEqual([warnings, warnings]);
});

test('another subscriber does not hide an address that gets nothing', async () => {
  const { warnings } = await publish({ emails: [ONCALL] }, { audits: [QUEUE] });
  expect(warnings).toEqual([expect.stringContaining(`No email from audits reaches ${ONCALL}`)]);
});

test("a route hears that the main topic reaches nobody, but not of other teams' topics", async () => {
  const routes = [{ name: 'shop' }, { name: 'data', emails: ['data@example.com'] }, { name: 'web' }];
  const { warnings, sent } = await publish({ routes }, { 'audits-shop': [QUEUE] });
  expect(warnings).toEqual([
    expect.stringMatching(/^The main topic .* Add an address/),
    expect.stringMatching(/^The topics audits-data and audits-web have no confirmed subscriber.* data@example.com$/),
  ]);
  const toShop = sent.find(({ topic }) => topic === 'audits-shop')?.message;
  expect(toShop).toContain('The main topic audits');
  expect(toShop).not.toContain('audits-data');
});

test('with SES only the topic of the alarms needs a subscriber', async () => {
  const notify = { ses: { from: 'svcaudit@example.com' }, emails: [ONCALL], routes: [{ name: 'a', emails: [ONCALL] }] };
  const { warnings } = await publish(notify, {}, { alarmsArn: `${MAIN}Alarms` });
  expect(warnings).toEqual([expect.stringMatching(/^The topic auditsAlarms .* no alarm is emailed/)]);
});

test('a warning that lasts is no change', async () => {
  await publish({ when: 'on-change' }, {});
  expect(await publish({ when: 'on-change' }, {}, { number: 2 })).toMatchObject({
    warnings: [expect.any(String)],
    sent: [],
  });
});

const routes = ['a', 'b', 'c'].map((name) => ({ name }));

test('messages to one address are an eighth of a second apart, and no others wait', async () => {
  const [oncall, other] = [[subscription(ONCALL)], [subscription('other@example.com'), QUEUE]];
  const { sent } = await publish(
    { routes },
    { audits: oncall, 'audits-a': other, 'audits-b': oncall, 'audits-c': oncall },
  );
  expect(sent.map(({ time }) => time)).toEqual([0, 0, 125, 250]);
});

test('a role that may only publish is asked once, and all its messages go out, paced', async () => {
  const { warnings, sent, listings } = await publish({ routes });
  expect(warnings).toEqual([expect.stringContaining(`Allow sns:ListSubscriptionsByTopic on ${MAIN}.`)]);
  expect([listings, sent.map(({ time }) => time)]).toEqual([1, [0, 125, 250, 375]]);
});
