import type { Environment } from '../environment.js';
import { findEncoded } from './find-encoded.js';
import { findLikelySecrets } from './find-likely-secrets.js';
import { findNamedSecrets } from './find-named-secrets.js';
import { findUrlPasswords } from './find-url-passwords.js';
import { type CredentialScanner, type Span, loadCredentialScanner } from './load-credential-scanner.js';
import { madeSecrets } from './made-secrets.js';
import { MASK, isSecretFile, maskSecretFile } from './mask-secret-file.js';

/** Masks secrets. Line breaks are kept, so line numbers mean the same before and after. */
export interface Redactor {
  text(text: string): Promise<string>;
  /** `paths` are the names that the file has and had: a secret file stays secret when it is renamed. */
  file(paths: readonly string[], lines: readonly string[]): Promise<string[]>;
}

/** A bearer token's name may end in its service, as AWS_BEARER_TOKEN_BEDROCK does. */
const SECRET_VARIABLE =
  /(KEY|TOKEN|BEARER_TOKEN_\w+|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIALS?|(^|_)(PASS|PAT|AUTH))$/i;
/** A shorter value, such as a local server's dummy key, would match ordinary words. */
const SHORTEST_SECRET = 12;
/** Each costs a pass over the text. */
const MOST_REPEATED = 50;

/** Besides known formats, it masks the values of this process's own keys and tokens. */
export function createRedactor(env: Environment): Redactor {
  const own = Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_VARIABLE.test(name) && value.trim().length >= SHORTEST_SECRET ? [value.trim()] : [],
  );
  let scanner: Promise<CredentialScanner> | undefined;

  function masked(findCredentials: CredentialScanner, content: string, paths: readonly string[] = []): string {
    const credentials = [...findCredentials(content), ...findUrlPasswords(content)];
    const encoded = findEncoded(content).filter(
      ({ decoded }) => decoded === null || decoded.includes('PRIVATE KEY') || findCredentials(decoded).length > 0,
    );
    const values = [...own, ...madeSecrets(), ...repeatable(content, credentials)];
    const likely = [encoded, findLikelySecrets(content), findNamedSecrets(content, paths)];
    return mask(content, [credentials, ...likely, ...values.map((each) => spansOf(content, each))].flat());
  }

  async function text(content: string): Promise<string> {
    return content === '' ? content : masked(await (scanner ??= loadCredentialScanner()), content);
  }

  async function file(paths: readonly string[], lines: readonly string[]): Promise<string[]> {
    if (lines.length === 0) return [];
    // All of a change's files are masked at once. With no wait after this one, only one of them is ever held joined.
    const findCredentials = await (scanner ??= loadCredentialScanner());
    const secretPath = paths.find(isSecretFile);
    const shown = secretPath ? maskSecretFile(secretPath, lines) : lines;
    const whole = shown.join('\n');
    const result = masked(findCredentials, whole, paths);
    // Most files hold no secret, and then their text is not held twice.
    return result === whole ? [...shown] : result.split('\n');
  }

  return { text, file };
}

/** A password that is known from an address is as secret on the next line. A plain word would take code with it. */
function repeatable(text: string, credentials: readonly Span[]): string[] {
  const values = new Set(credentials.map(({ start, end }) => text.slice(start, end)));
  return [...values].filter((value) => /^\S{8,200}$/.test(value) && /\d/.test(value)).slice(0, MOST_REPEATED);
}

function spansOf(text: string, value: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
    spans.push({ start: at, end: at + value.length });
  }
  return spans;
}

function mask(text: string, spans: Span[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    masked += text.slice(done, from) + text.slice(from, end).replace(/[^\n]+/g, MASK);
    done = end;
  }
  return masked + text.slice(done);
}
