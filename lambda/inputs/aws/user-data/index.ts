// From an instance's user data to the two values that are kept. User data may hold secrets, so no error leaves this file.
import { gunzipSync } from 'node:zlib';
import PostalMime from 'postal-mime';
import { bootstrapStartup } from './bootstrap-script';
import {
  bottlerocketStartup,
  isBottlerocket,
  isCloudConfig,
  isNodeConfig,
  nodeadmStartup,
  scriptsInCloudConfig,
} from './documents';
import { type Startup, UnreadableUserData } from './startup';

/** EC2 takes 16 KB, which gzip can make a thousand times as much. */
const MOST_BYTES = 256 * 1024;
const MOST_LAYERS = 6;

const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** The texts within it, in order. Gzip, base64 and MIME may each wrap the whole or a part. */
async function partsOf(bytes: Buffer, budget: { bytes: number }, layers = 0): Promise<string[]> {
  if (layers > MOST_LAYERS) throw new Error('too many layers');
  const unwrap = (inner: Buffer): Promise<string[]> => partsOf(inner, budget, layers + 1);
  if (isGzip(bytes)) {
    const inflated = gunzipSync(bytes, { maxOutputLength: budget.bytes });
    budget.bytes -= inflated.length;
    return unwrap(inflated);
  }
  const text = bytes.toString().replaceAll('\r\n', '\n').trimStart();
  if (/^[\w+/][\w+/=\n]+$/.test(text)) return unwrap(Buffer.from(text, 'base64'));
  if (!/^(MIME-Version|Content-Type):/i.test(text)) return [text];

  const message = await PostalMime.parse(text);
  const parts = [message.text ?? ''];
  for (const { content } of message.attachments) parts.push(...(await unwrap(Buffer.from(content as ArrayBuffer))));
  return parts;
}

function startupIn(parts: readonly string[], vpcCidrs?: readonly string[]): Startup | undefined {
  // nodeadm never asks EKS, so NodeConfigs that give neither value are not what started the Node.
  const ofNodeadm = nodeadmStartup(parts.filter(isNodeConfig));
  if (ofNodeadm.dnsFrom) return ofNodeadm;
  const settings = parts.find((part) => !isCloudConfig(part) && isBottlerocket(part));
  if (settings) return bottlerocketStartup(settings);
  return bootstrapStartup(
    parts.flatMap((part) => (isCloudConfig(part) ? scriptsInCloudConfig(part) : part)),
    vpcCidrs,
  );
}

/** `encoded` is base64, as EC2 gives it. */
export async function startupFrom(
  encoded: string,
  vpcCidrs?: readonly string[],
): Promise<{ startup: Startup } | { unread: string }> {
  try {
    const startup = startupIn(await partsOf(Buffer.from(encoded, 'base64'), { bytes: MOST_BYTES }), vpcCidrs);
    return startup
      ? { startup }
      : { unread: 'its user data has no NodeConfig with a range, call of bootstrap.sh or Bottlerocket settings' };
  } catch (error) {
    // A parser's own message quotes the text around the fault.
    return { unread: error instanceof UnreadableUserData ? error.message : 'its user data could not be parsed' };
  }
}
