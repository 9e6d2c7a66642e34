import { SendEmailCommand, type SESv2Client } from '@aws-sdk/client-sesv2';
import MailComposer from 'nodemailer/lib/mail-composer';
import { awsCause, awsRemedy, errorName, untilAborted } from '../aws/errors';
import { messageOf } from '../model';
import type { Email } from '../report/messages/html';
import { type Mailer, SEND_INTERVAL_MS } from './mail';
import { type Clock, createPacer } from './pace';

const SENDER_NAME = 'svcaudit';

interface Sending {
  from: string;
  to: string;
  region: string;
}

const leaveSandbox = (region: string): string => `request production access for SES in ${region}`;

/** When SES rejects a message, it lists the addresses that are not verified. */
function remediesForUnverified(rejection: string, { from, to, region }: Sending): string[] {
  const words = rejection.toLowerCase().split(/[\s,<>]+/);
  const isListed = (address: string): boolean => words.includes(address.toLowerCase());
  return [
    isListed(from) &&
      `The sender is not verified. Verify ${from} or its domain in SES in ${region}, or change notify.ses.from.`,
    isListed(to) &&
      to !== from &&
      `The account is in the SES sandbox, which sends only to verified addresses. Verify ${to}, or ${leaveSandbox(region)}.`,
  ].filter((remedy) => remedy !== false);
}

function remedyFor(error: unknown, sending: Sending): string {
  const { from, region } = sending;
  const name = errorName(error);
  const unverified = name.startsWith('MessageRejected') ? remediesForUnverified(messageOf(error), sending) : [];
  if (unverified.length > 0) return unverified.join(' ');
  if (name === 'MailFromDomainNotVerifiedException')
    return `Publish the DNS records of the sender's MAIL FROM domain, which the SES console in ${region} lists.`;
  if (name === 'SendingPausedException' || name === 'AccountSuspendedException')
    return `Sending is stopped for this account. See its status in the SES console in ${region}.`;
  if (name === 'TooManyRequestsException' || name === 'LimitExceededException')
    return `The sending quota is used up. The SES sandbox allows 200 emails a day and one a second, so ${leaveSandbox(region)}, or a higher quota.`;
  return awsRemedy(error, `Allow ses:SendEmail and ses:SendRawEmail from ${from}.`);
}

const mimeOf = (from: string, to: string, { subject, text, html, page }: Email): Promise<Buffer> =>
  new MailComposer({
    from: { name: SENDER_NAME, address: from },
    to,
    subject,
    text,
    html,
    // This keeps out-of-office replies away from the sender.
    headers: { 'Auto-Submitted': 'auto-generated' },
    attachments: page && [{ ...page, contentType: 'text/html; charset=utf-8', contentTransferEncoding: 'base64' }],
    newline: 'windows',
  })
    .compile()
    .build();

/** Sends at the sandbox's rate. The client itself retries after throttling, server errors and lost connections. */
export function sesMailer(client: SESv2Client, from: string, clock?: Clock): Mailer {
  const awaitTurn = createPacer(SEND_INTERVAL_MS, clock);
  return {
    async send(to, email, abortSignal) {
      const request = new SendEmailCommand({
        FromEmailAddress: `${SENDER_NAME} <${from}>`,
        Destination: { ToAddresses: [to] },
        Content: { Raw: { Data: await mimeOf(from, to, email) } },
      });
      await awaitTurn([from]);
      try {
        const { MessageId } = await untilAborted(abortSignal, () => client.send(request, { abortSignal }));
        if (!MessageId) throw new Error('the answer did not come from SES');
      } catch (cause) {
        const remedy = remedyFor(cause, { from, to, region: await client.config.region() });
        throw new Error(`${awsCause('ses:SendEmail', cause)}. ${remedy}`, { cause });
      }
    },
  };
}
