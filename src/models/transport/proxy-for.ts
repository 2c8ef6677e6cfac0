import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';
import { setting } from '../providers/provider.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The proxy that the usual variables choose for a URL. undici's own reader takes them from `process.env`. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const read = (name: string): string | undefined => setting(env, name.toLowerCase()) ?? setting(env, name);
  const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = read(variable);
  const exempt = (read('NO_PROXY') ?? '').toLowerCase().split(/[\s,]+/);
  if (!proxy || LOOPBACK.test(url.hostname) || exempt.some((entry) => covers(entry, url))) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return address;
  throw new UserError(`${variable} is not an http:// or https:// URL. Correct it, or add ${url.hostname} to NO_PROXY.`);
}

function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const domain = entry.replace(/^\*?\./, '');
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return domain !== '' && [url.hostname, `${url.hostname}:${port}`].some((host) => `.${host}`.endsWith(`.${domain}`));
}
