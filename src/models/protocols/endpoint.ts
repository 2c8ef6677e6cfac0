import { type Environment, UserError, setting } from '../../system/index.js';
import type { ProviderContext } from '../providers/provider.js';

/** Where a model is served, and what a message should tell the user to change. */
export interface Endpoint {
  name: string;
  model: string;
  url: URL;
  /** What no message may repeat. A cloud's client adds each token that it is given. */
  secrets: Set<string>;
  keyVariable: string;
  urlVariable: string;
  /** Errors that no retry cures, in this service's own terms. The first that matches is taken. */
  knownFaults?: readonly KnownFault[];
  /** How this service's rate limit is raised, as a sentence. */
  quotaCure?: string;
}

export interface KnownFault {
  /** Tried on the status, the error's codes and its words, in that order and on one line. */
  said: RegExp;
  /** What happened, to follow the model's name. */
  what: string;
  cure: string;
}

/** An endpoint that takes an API key. */
export interface KeyedEndpoint extends Endpoint {
  key: string | undefined;
}

export function readEndpoint(context: ProviderContext, prefix: string, defaultUrl = ''): KeyedEndpoint {
  const { name, model, env } = context;
  const keyVariable = `${prefix}_API_KEY`;
  const urlVariable = `${prefix}_BASE_URL`;
  const url = readUrl(env, urlVariable, defaultUrl);
  const key = readKey(env, keyVariable);
  return { name, model, url, key, secrets: new Set(key ? [key] : []), keyVariable, urlVariable };
}

/** The value is never shown, since it may hold a secret. */
export function readUrl(env: Environment, variable: string, defaultUrl: string): URL {
  const address = setting(env, variable) ?? defaultUrl;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new UserError(`${variable} must be a URL that starts with http:// or https:// and holds no password.`);
}

export function readKey(env: Environment, variable: string): string | undefined {
  const key = setting(env, variable);
  if (key && /[^ -~]/.test(key)) {
    throw new UserError(`${variable} holds a line break or another character that no key has. Copy the key again.`);
  }
  return key;
}
