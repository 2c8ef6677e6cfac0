import type { Credential, CredentialScanner, Span } from '../../../system/secrets/load-credential-scanner.js';
import { isPlaceholder, looksGenerated } from './judge-value.js';

export interface SecretCandidate extends Span {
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
export function findCredentials(scanner: CredentialScanner, text: string): SecretCandidate[] {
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
