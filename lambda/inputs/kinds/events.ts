import { z } from 'zod';
import { addedLater } from '../declaration';
import { int32, object, text, time } from '../wire';
import { defineKind, type Kind } from './kind';
import { metadata, namespacedWith, textOf, timeOf } from './meta';

export const MAX_MESSAGE_LENGTH = 1024;

const item = namespacedWith(() => ({
  about: z.object({ kind: z.string(), name: z.string(), uid: z.string().optional() }),
  reason: z.string(),
  message: z.string(),
  /** How often it has occurred. */
  count: addedLater(z.number()),
  firstSeenAt: z.number().optional(),
  lastSeenAt: z.number().optional(),
}));
export type WarningEvent = z.infer<typeof item>;

const wire = object({
  metadata,
  type: text,
  reason: text,
  message: text,
  involvedObject: object({ kind: text, name: text, uid: text }),
  count: int32,
  series: object({ count: int32, lastObservedTime: time }),
  firstTimestamp: time,
  lastTimestamp: time,
  eventTime: time,
});

/** A field selector cannot name two kinds, and all of a cluster's warnings may be very many. */
function warningsAbout(kind: string, since?: string): Kind<WarningEvent> {
  const fieldSelector = `type=Warning,involvedObject.kind=${kind}`;
  return defineKind({
    api: { kind: 'Event', group: '', resource: 'events', scope: 'namespaced', fieldSelector },
    since,
    wire,
    item,
    project: ({ involvedObject: about, series, ...event }, meta) => {
      if (event.type !== 'Warning' || about?.kind !== kind) return undefined;
      const firstSeenAt = timeOf(event.firstTimestamp) ?? timeOf(event.eventTime) ?? meta.createdAt;
      return {
        ...meta,
        about: { kind, name: about.name ?? '', uid: textOf(about.uid) },
        reason: event.reason ?? '',
        message: (event.message ?? '').slice(0, MAX_MESSAGE_LENGTH),
        count: series?.count || event.count || 1,
        firstSeenAt,
        lastSeenAt: timeOf(series?.lastObservedTime) ?? timeOf(event.lastTimestamp) ?? firstSeenAt,
      };
    },
  });
}

export const serviceEvents = warningsAbout('Service');
/** The first release's role allows these, but its snapshots lack them. */
export const ingressEvents = warningsAbout('Ingress', '0.2.0');
