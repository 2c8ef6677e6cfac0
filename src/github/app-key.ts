import { type KeyObject, createPrivateKey } from 'node:crypto';
import { UserError } from '../system/index.js';

const ARMOUR = /-----\s*BEGIN ([A-Z ]+?)\s*-----([^]*?)(?:-----\s*END|$)/;

/**
 * An App's private key, as clean PEM. Pasting loses or escapes line breaks and adds quotes, and people encode the file
 * in base64 to avoid that. `source` names where it was given. No error repeats any of it.
 */
export function readAppKey(pasted: string, source: string): string {
  const unwrapped = ARMOUR.test(pasted) ? pasted : bytesOf(pasted).toString('latin1').replaceAll('\0', '');
  const [, label, body = pasted] = ARMOUR.exec(unwrapped) ?? [];
  const key = parse(bytesOf(body));
  if (key?.asymmetricKeyType === 'rsa') return key.export({ type: 'pkcs8', format: 'pem' }).toString();
  throw new UserError(
    `${source} is not a GitHub App's private key: ${whatItIs(pasted.trim(), label, body, key !== null)}. ` +
      'Give the whole text of the .pem file that "Generate a private key" downloads on the App\'s page.',
  );
}

function bytesOf(base64: string): Buffer {
  return Buffer.from(base64.replace(/\\+[rn]|[^A-Za-z0-9+/]/g, ''), 'base64');
}

function parse(der: Buffer): KeyObject | null {
  for (const type of ['pkcs1', 'pkcs8', 'sec1'] as const) {
    try {
      return createPrivateKey({ key: der, format: 'der', type });
    } catch {
      // It may be of the next type.
    }
  }
  return null;
}

function whatItIs(pasted: string, label: string | undefined, body: string, isKey: boolean): string {
  if (isKey || label?.includes('OPENSSH')) return 'it is another kind of key';
  if (/PUBLIC|CERTIFICATE/.test(label ?? '')) return 'it is a public key';
  if (`${label} ${body}`.includes('ENCRYPTED')) return 'it is encrypted';
  if (label) return 'it is cut short or damaged';
  if (/\.pem\W?$/i.test(pasted)) return 'it is the name of a file';
  if (pasted.startsWith('SHA256:')) return "it is the key's fingerprint";
  return /^[\da-f]{40}$/.test(pasted) ? 'it looks like a client secret' : 'it holds no key';
}
