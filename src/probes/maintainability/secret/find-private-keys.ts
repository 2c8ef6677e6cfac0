import type { SecretCandidate } from './find-credentials.js';

/** The body holds no run of dashes, so that each part of the text is read once. */
const KEY = /-----BEGIN ([A-Z0-9 ]{0,30})PRIVATE KEY[A-Z ]{0,10}-----((?:[^-]|-(?!----)){64,16000})-----END /g;
const MATERIAL = /[A-Za-z0-9+/=]{32,}/g;
/** How DER, OpenSSH and PGP keys begin. */
const MAGIC = /^(M[C-I]|b3BlbnNzaC1rZXkt|[lx][A-Za-z])/;
const SAMPLE =
  /(^|[/._-])(tests?|examples?|samples?|demos?|playground|bench(marks?)?|dummy|fake|localhost|snakeoil|self-?signed)([/._-]|$)/i;

/** Whole keys, also in JSON or joined strings. The scanner's own rule misses those, and elliptic-curve keys. */
export function findPrivateKeys(path: string, text: string): SecretCandidate[] {
  return [...text.matchAll(KEY)].flatMap(({ index, 0: whole, 1: type = '', 2: body = '' }) => {
    const value = (body.replace(/(?<!\\)\\+[rn]/g, '\n').match(MATERIAL) ?? []).join('');
    const isEncrypted = `${type}${body}`.includes('ENCRYPTED');
    if (value.length < 64 || new Set(value).size < 20 || body.includes('...')) return [];
    if (!isEncrypted && !MAGIC.test(value)) return [];
    const sample = SAMPLE.test(path) ? 'Its path says that it belongs to a test or an example.' : null;
    const doubt = isEncrypted ? 'It is encrypted, so it is as safe as its passphrase.' : sample;
    return { name: 'a private key', value, start: index, end: index + whole.length, doubt };
  });
}
