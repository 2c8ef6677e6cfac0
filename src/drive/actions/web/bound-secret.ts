// A secret that the policy binds to its domains.
import * as z from 'zod/mini';
import { about, expected, list, mapping, text } from '../../../config/parsing.js';
import { type Environment, MASK } from '../../../system/index.js';
import { notListed } from '../limits.js';
import { VARIABLE_NAME } from '../parameters.js';
import { hostField, isCleartext, isHostListed } from './addresses.js';

export const HEADER_NAME = /^[A-Za-z][\w-]*$/;
const A_NAME = "the name of a variable that holds the secret, not the secret's value";
const A_HEADER = "a header's name, such as X-Api-Key";
const A_FORMAT = 'plain text that holds {secret}, such as "Token {secret}"';
/** Masking a shorter one would garble answers, and so give it away. */
const SHORTEST = 8;

export const secretField = mapping('key', {
  env: about(
    "The runner's variable that holds it",
    text(A_NAME, (name) => (VARIABLE_NAME.test(name) ? null : expected(A_NAME, undefined))),
  ),
  domains: about('The only hosts that it is sent to', list(hostField)),
  header: about(
    'The header that carries it',
    z._default(
      text(A_HEADER, (name) => (HEADER_NAME.test(name) ? null : expected(A_HEADER, name))),
      'Authorization',
    ),
  ),
  format: about(
    "The header's value. By default `Bearer {secret}` for Authorization, and `{secret}` for any other",
    z.optional(
      text(A_FORMAT, (format) => (/^[ -~]*\{secret\}[ -~]*$/.test(format) ? null : expected(A_FORMAT, undefined))),
    ),
  ),
});
export type BoundSecret = z.output<typeof secretField>;

/** Why the secret may not go to this address, or null. */
export function refuseSecretFor(url: URL, { env, domains }: BoundSecret): string | null {
  if (!isHostListed(url, domains)) return notListed(`Sending ${env} to ${url.host}`, `domains for ${env}`, domains);
  return isCleartext(url) ? `Plain http would expose ${env}, whatever allow_http says. Use https.` : null;
}

/** Why this machine cannot send the secret, or null. */
export function secretProblem({ env: name }: BoundSecret, env: Environment): string | null {
  const value = valueOf(name, env);
  if (value === '') return `${name} is not set, and the policy's secrets name it. Set it where drive runs.`;
  if (!/^[ -~]+$/.test(value))
    return `${name} holds a line break or another character that no header takes. Set it again.`;
  return value.length < SHORTEST
    ? `${name} has under ${SHORTEST} characters, too few to be masked. Set it again.`
    : null;
}

export function headerOf({ env: name, header, format }: BoundSecret, env: Environment): Record<string, string> {
  const usual = /^authorization$/i.test(header) ? 'Bearer {secret}' : '{secret}';
  return { [header.toLowerCase()]: (format ?? usual).replaceAll('{secret}', () => valueOf(name, env)) };
}

/** Masks each of the secrets that is set: as it is, and as a server would write it in JSON, an address or base64. */
export function maskerOf(secrets: readonly BoundSecret[], env: Environment): (text: string) => string {
  const values = secrets.map((secret) => valueOf(secret.env, env)).filter(({ length }) => length >= SHORTEST);
  const forms = values.flatMap(formsOf).toSorted((a, b) => b.length - a.length);
  return (answer) => forms.reduce((masked, form) => masked.replaceAll(form, MASK), answer);
}

function formsOf(value: string): string[] {
  const inJson = JSON.stringify(value).slice(1, -1);
  const inForm = new URLSearchParams({ v: value }).toString().slice(2);
  // Base64 depends on where in a text the value starts, and its first and last characters on what is beside it.
  const encoded = [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.from(' '.repeat(offset) + value);
    const [from, to] = [Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString('base64').slice(from, to), bytes.toString('base64url').slice(from, to)];
  });
  return [value, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(value), inForm, ...encoded];
}

function valueOf(name: string, env: Environment): string {
  return (Object.hasOwn(env, name) && env[name]?.trim()) || '';
}
