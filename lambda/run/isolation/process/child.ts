// The worker's side: a process that audits the clusters that its parent sends, one after another.
import { getHeapStatistics } from 'node:v8';
import type { AwsCredentialIdentityProvider } from '@smithy/types';
import { BoundedHttpHandler, DEFAULT_RETRY_POLICY } from '../../../aws/client';
import { AwsSession } from '../../../discover/session';
import { messageOf } from '../../../model';
import type { ScopeReader } from '../../aws-inputs';
import type { RunContext } from '../../targets';
import { supervisedAudit } from '../supervised-audit';
import { chargedTime } from './charged-time';
import type { Answers, FromWorker, Question, Setup, ToWorker } from './messages';
import { startWatchdog } from './watchdog';

/** Publishing holds a result several times over, so a larger share of the memory could cost the whole report. */
const RESULT_SHARE_OF_HEAP = 1 / 8;

type Message<Type> = Extract<ToWorker, { type: Type }>;

const send = (message: FromWorker): void => void process.send?.(message);

const awaited = new Map<number, (answer: Message<'answer'>) => void>();
let questions = 0;

async function ask<Asked extends Question>(question: Asked, signal?: AbortSignal): Promise<Answers[Asked['about']]> {
  const id = ++questions;
  const answer = new Promise<Message<'answer'>>((resolve) => awaited.set(id, resolve));
  const hurry = (): void => send({ type: 'hurry', id });
  send({ type: 'question', id, question });
  if (signal?.aborted) hurry();
  signal?.addEventListener('abort', hurry);
  const { value, error } = await answer;
  signal?.removeEventListener('abort', hurry);
  awaited.delete(id);
  if (error) throw Object.assign(new Error(), error);
  return value as Answers[Asked['about']];
}

const readSharedScope: ScopeReader = (request, signal, known) => ask({ about: 'scope', request, known }, signal);

const credentialsFromParent = (account: string) => () => ask({ about: 'credentials', account });

class BorrowedSession extends AwsSession {
  protected override credentialsFor(account: string): AwsCredentialIdentityProvider {
    return credentialsFromParent(account);
  }
}

function fleetOf({ settings, focus, caller, region }: Setup): RunContext {
  const { attempts: maxAttempts, timeoutMs } = DEFAULT_RETRY_POLICY;
  const requestHandler = new BoundedHttpHandler(timeoutMs);
  const own = { region, credentials: credentialsFromParent(caller.account), requestHandler, maxAttempts };
  return { settings, focus, session: new BorrowedSession(own, caller, settings.discovery), now: () => new Date() };
}

async function audit(
  { cluster, wantsEstimate }: Message<'audit'>,
  fleet: RunContext,
  signal: AbortSignal,
): Promise<void> {
  const supervisor = {
    signal,
    readSharedScope,
    onProgress: (status: string) => send({ type: 'progress', status }),
    onEstimate: wantsEstimate ? (megabytes: number) => send({ type: 'estimate', megabytes }) : undefined,
  };
  const json = JSON.stringify(await supervisedAudit(cluster, { ...fleet, chargedMs: chargedTime() }, supervisor));
  const fits = json.length < getHeapStatistics().heap_size_limit * RESULT_SHARE_OF_HEAP;
  send(fits ? { type: 'result', json } : { type: 'too-large' });
}

export function serveAudits(): void {
  startWatchdog();
  // The parent ends the process when it hears of this.
  process.on('uncaughtException', (error) => send({ type: 'uncaught', message: messageOf(error) }));
  process.on('disconnect', () => process.exit());

  let fleet: RunContext | undefined;
  let deadline: AbortController | undefined;
  process.on('message', (message: ToWorker) => {
    if (message.type === 'setup') fleet = fleetOf(message);
    else if (message.type === 'answer') awaited.get(message.id)?.(message);
    else if (message.type === 'deadline') deadline?.abort(new DOMException('the run is out of time', 'TimeoutError'));
    else if (fleet) void audit(message, fleet, (deadline = new AbortController()).signal);
  });
}
