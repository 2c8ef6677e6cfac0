import { type Redactor, parseJson } from '../../system/index.js';

/** Masks the secrets in a JSON value, which keeps its shape. */
export async function maskJson(value: unknown, redactor: Redactor): Promise<unknown> {
  if (value === undefined) return value;
  // JSON's escapes would hide a secret that has a quote or a line break in it.
  const unescaped = await maskTexts(value, (text) => (/["\\\p{Cc}]/u.test(text) ? redactor.text(text) : text));
  // Some secrets are known only by the key beside them, so the value is masked whole unless that breaks it.
  const whole = parseJson(await redactor.text(JSON.stringify(unescaped, null, 1)));
  return whole === undefined ? maskMembers(unescaped, redactor) : whole;
}

async function maskTexts(value: unknown, mask: (text: string) => string | Promise<string>): Promise<unknown> {
  return typeof value === 'string' ? mask(value) : mapMembers(value, (member) => maskTexts(member, mask));
}

/** Masks each member with its key. One that masking breaks becomes the masked text. */
async function maskMembers(value: unknown, redactor: Redactor): Promise<unknown> {
  if (typeof value !== 'object') return maskScalar(value, '', redactor);
  return mapMembers(value, (member, key) =>
    typeof member === 'object' ? maskMembers(member, redactor) : maskScalar(member, key, redactor),
  );
}

async function maskScalar(value: unknown, key: string, redactor: Redactor): Promise<unknown> {
  const line = `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  const masked = await redactor.text(line);
  return masked === line ? value : masked.slice(masked.indexOf(': ') + 1).replace(/^ ?"?|"$/g, '');
}

async function mapMembers(
  value: unknown,
  change: (member: unknown, key: string) => Promise<unknown>,
): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  const entries = await Promise.all(
    Object.entries(value).map(async ([key, member]) => [key, await change(member, key)] as const),
  );
  return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries);
}
