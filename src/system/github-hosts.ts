import type { Environment } from './environment.js';
import { UserError } from './errors.js';

/** The only address that API requests, and so the token, are sent to. */
export function apiUrl(env: Environment): string {
  const named = urlIn(env, 'GITHUB_API_URL');
  if (named) return withoutSlash(named);
  const server = urlIn(env, 'GITHUB_SERVER_URL') ?? new URL('https://github.com');
  return hasApiSubdomain(server.host) ? `${server.protocol}//api.${server.host}` : `${server.origin}/api/v3`;
}

/** Where people read what the API serves. */
export function webUrl(env: Environment): string {
  const named = urlIn(env, 'GITHUB_SERVER_URL');
  return named ? withoutSlash(named) : `${new URL(apiUrl(env)).protocol}//${loginHost(env)}`;
}

/** The host that a token for the API belongs to: `github.com` for `api.github.com`. */
export function loginHost(env: Environment): string {
  const { host } = new URL(apiUrl(env));
  return host.startsWith('api.') && hasApiSubdomain(host.slice(4)) ? host.slice(4) : host;
}

/** Ports are left out, because SSH and the API of one server use different ones. */
export function isKnownHost(host: string, env: Environment): boolean {
  const known = ['github.com', 'www.github.com', 'ssh.github.com', loginHost(env)];
  const named = [apiUrl(env), webUrl(env)].map((url) => new URL(url).host);
  return [...known, ...named].map(withoutPort).includes(withoutPort(host.toLowerCase()));
}

function urlIn(env: Environment, name: string): URL | null {
  const text = env[name]?.trim();
  if (!text) return null;
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new UserError(`${name} must be an http or https URL with no user name or password. Correct it, or unset it.`);
}

const hasApiSubdomain = (host: string): boolean => host === 'github.com' || host.endsWith('.ghe.com');
const withoutSlash = (url: URL): string => `${url.origin}${url.pathname}`.replace(/\/+$/, '');
const withoutPort = (host: string): string => host.replace(/:\d+$/, '');
