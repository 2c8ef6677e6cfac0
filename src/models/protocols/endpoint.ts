import { UserError, setting } from '../../system/index.js';
import type { ProviderContext } from '../providers/provider.js';

/** Where a model is served, and the variables that a message should tell the user to change. */
export interface Endpoint {
  name: string;
  model: string;
  url: URL;
  key: string | undefined;
  keyVariable: string;
  urlVariable: string;
}

export function readEndpoint(context: ProviderContext, prefix: string, defaultUrl = ''): Endpoint {
  const { name, model, env } = context;
  const keyVariable = `${prefix}_API_KEY`;
  const urlVariable = `${prefix}_BASE_URL`;
  const key = setting(env, keyVariable);
  const address = setting(env, urlVariable) ?? defaultUrl;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // Neither value is shown: both may hold a secret.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new UserError(`${urlVariable} must be a URL that starts with http:// or https:// and holds no password.`);
  }
  if (key && /[^ -~]/.test(key)) {
    throw new UserError(`${keyVariable} holds a line break or another character that no key has. Copy the key again.`);
  }
  return { name, model, url, key, keyVariable, urlVariable };
}
