import { isTestPath } from '../../../git/index.js';
import { type Credential, type CredentialScanner, type Span, isSecretFile } from '../../../system/index.js';

export interface Secret extends Omit<SecretCandidate, 'start' | 'end'> {
  path: string;
  lines: number[];
  /** Set when only this commit, and not the head, has it. */
  commit?: string;
}

export type FindSecrets = (path: string, lines: readonly string[]) => Secret[];

const FIXTURE = /^t\/|(^|\/)(__)?(mocks?|snapshots|cassettes|testing|test[-_]\w+|\w+[-_]tests?)(__)?\/|\.snap$/;
const INLINE_TESTS = /^#\[cfg\(test\)\]\n(pub )?mod \w+ \{$/m;

export function findSecrets(scanner: CredentialScanner, path: string, lines: readonly string[]): Secret[] {
  const text = lines.join('\n');
  const known = [...findCredentials(scanner, text), ...findPrivateKeys(path, text)];
  const settings = findSettings(path, text);
  if (known.length + settings.length === 0) return [];

  const lineAt = lineFinder(lines);
  const taken = new Set(known.map(({ start }) => lineAt(start)));
  const isFixture = isTestPath(path) || FIXTURE.test(path);
  const testsStart = isFixture ? 0 : ((path.endsWith('.rs') ? INLINE_TESTS.exec(text)?.index : null) ?? Infinity);
  return [...known, ...settings.filter(({ start }) => !taken.has(lineAt(start)))]
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, doubt, ...rest }) => ({
      ...rest,
      path,
      lines: Array.from({ length: lineAt(end - 1) - lineAt(start) + 1 }, (_, i) => lineAt(start) + i),
      doubt: start >= testsStart ? 'It is among tests, so it is taken for a fixture.' : doubt,
    }));
}

function lineFinder(lines: readonly string[]): (offset: number) => number {
  let total = 0;
  const ends = lines.map(({ length }) => (total += length + 1));
  return (offset) => {
    let [low, high] = [0, ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) > offset) high = middle;
      else low = middle + 1;
    }
    return low + 1;
  };
}

interface SecretCandidate extends Span {
  /** Such as `a GitHub token`. */
  name: string;
  /** For comparing only: it must reach no report. */
  value: string;
  /** Why it may be harmless, as a sentence. */
  doubt: string | null;
}

const NAMES: Record<string, string> = {
  aws: 'an AWS access key',
  github: 'a GitHub token',
  gitlab: 'a GitLab token',
  npm: 'an npm token',
  openai: 'an OpenAI API key',
  anthropic: 'an Anthropic API key',
  slack: 'a Slack token or webhook',
  stripe: 'a live Stripe key',
};
const IN_ADDRESS = new Set(['basicauth', 'database-connection-string']);
/** The scanner has no rule for it. */
const STRIPE = /\b[sr]k_live_[A-Za-z0-9]{24,200}/g;
/** Accounts, users and roles have ids of the same shape, and those are public. */
const AWS_KEY = /^(A[KS]IA\w{16}|.{40})$/;
const LOCAL_HOST = /^@([\w-]+|127[\d.]+|0\.0\.0\.0|([\w.-]*\.)?(example(\.\w+)?|test|invalid|localhost))(?![\w.-])/i;

/** Tokens in their issuers' formats, and passwords in addresses. */
function findCredentials(scanner: CredentialScanner, text: string): SecretCandidate[] {
  const stripe = [...text.matchAll(STRIPE)].map(({ index, 0: key }) => ({
    kind: 'stripe',
    start: index,
    end: index + key.length,
  }));
  return [...scanner(text), ...stripe].flatMap((credential) => judge(text, credential) ?? []);
}

function judge(text: string, { kind, start, end }: Credential): SecretCandidate | null {
  const value = text.slice(start, end);
  if (kind === 'privatekey' || isPlaceholder(value)) return null;
  if (IN_ADDRESS.has(kind)) {
    if (!looksGenerated(value)) return null;
    const doubt = LOCAL_HOST.test(text.slice(end, end + 200)) ? 'The host is a local one, or an example.' : null;
    return { name: 'a password in an address', value, start, end, doubt };
  }
  // A signed link shows the id of the key that signed it.
  if (kind === 'aws' && (!AWS_KEY.test(value) || /(Credential|AccessKeyId)=$/.test(text.slice(start - 12, start))))
    return null;
  // These two formats are loose enough to match `xoxb-bot-token` and `_authToken=NPM_TOKEN`.
  if ((kind === 'slack' || kind === 'npm') && !(value.length >= 20 && /[A-Za-z0-9]{12}/.test(value))) return null;
  const name = NAMES[kind] ?? `a credential for ${kind.charAt(0).toUpperCase()}${kind.slice(1)}`;
  return { name, value, start, end, doubt: null };
}

/** The body holds no run of dashes, so that each part of the text is read once. */
const KEY = /-----BEGIN ([A-Z0-9 ]{0,30})PRIVATE KEY[A-Z ]{0,10}-----((?:[^-]|-(?!----)){64,16000})-----END /g;
const MATERIAL = /[A-Za-z0-9+/=]{32,}/g;
/** How DER, OpenSSH and PGP keys begin. */
const MAGIC = /^(M[C-I]|b3BlbnNzaC1rZXkt|[lx][A-Za-z])/;
const SAMPLE =
  /(^|[/._-])(tests?|examples?|samples?|demos?|playground|bench(marks?)?|dummy|fake|localhost|snakeoil|self-?signed)([/._-]|$)/i;

/** Whole keys, also in JSON or joined strings. The scanner's own rule misses those, and elliptic-curve keys. */
function findPrivateKeys(path: string, text: string): SecretCandidate[] {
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

const SETTING =
  /^[ \t]{0,40}(?:export )?["']?([\w.-]{1,80})["']?[ \t]{0,8}[:=][ \t]{0,8}["']?([^\s"'`$<{(%][^\s"'`]{5,2000})["']?,?(?:[ \t]+#.*)?$/gm;
const SECRET_NAME = /(secret|token|passw(or)?d|_pass|passphrase|(api|access|private|secret|app|master)_?key(_base)?)$/i;
/** Bundlers send these to every browser. */
const PUBLIC_NAME = /^(VITE|REACT_APP|VUE_APP|GATSBY)_|PUBLIC|PUBLISHABLE/i;
/** Encrypted, or a pointer to where the secret is kept. */
const INDIRECT = /^(ENC[[(]|encrypted:|arn:|[\w+-]+:\/\/|[.~]{0,2}\/[a-z]+\/)|\$[({]/;
const NOT_DEPLOYED =
  /(^|[/._-])(test(ing)?|dev(elopment)?|ci|e2e|defaults?|examples?|samples?|demos?|docs?)([/._-]|$)/i;

/** In a file such as `.env`, the values of settings whose names say that they are secret. */
function findSettings(path: string, text: string): SecretCandidate[] {
  if (!isSecretFile(path)) return [];
  return [...text.matchAll(SETTING)].flatMap(({ index, 0: line, 1: name = '', 2: value = '' }) => {
    if (!SECRET_NAME.test(name) || PUBLIC_NAME.test(name) || INDIRECT.test(value) || isPlaceholder(value)) return [];
    const weak = looksGenerated(value) ? null : 'The value is a simple one, so it may be a default.';
    const doubt = NOT_DEPLOYED.test(path) ? 'Its path says that it is for development or an example.' : weak;
    return { name: 'a secret in a settings file', value, start: index, end: index + line.length, doubt };
  });
}

const WORDS = ['example', 'sample', 'placeholder', 'dummy', 'fake', 'your', 'changeme', 'replace', 'redacted'];
/** In one case or capitalised: random text seldom spells a word so. */
const STAND_IN = new RegExp(
  WORDS.flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)]).join('|'),
);
/** The token that GitHub's documentation shows. */
const DOCUMENTED = /_16C7e42F292c6912E7710c838347Ae178B4a$/;

/** Whether a value only stands for a secret: it says so, or most of it repeats or counts up. */
function isPlaceholder(value: string): boolean {
  if (STAND_IN.test(value) || DOCUMENTED.test(value) || /x{8}|X{8}|\*{4}|\.{3}/.test(value)) return true;
  const body = value.replace(/^https:.*\/|^[A-Za-z_]{2,10}[_-]|^AKIA/, '');
  const steps = Array.from({ length: body.length - 1 }, (_, i) => body.charCodeAt(i + 1) - body.charCodeAt(i));
  return steps.filter((step) => step === 0 || step === 1).length > steps.length * 0.8;
}

/** Whether a password is more than words and a number, as `postgres`, `secret123` and `my-pass-2` are. */
function looksGenerated(value: string): boolean {
  if (value.length < 8 || /p[a@4]ssw[o0]?r?d|^s[e3]cr[e3]t.{0,4}$/i.test(value)) return false;
  const switches = value.match(/\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]/g) ?? [];
  return switches.length >= (/\d/.test(value) ? 3 : 5);
}
