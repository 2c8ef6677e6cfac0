import { type Field, convert, expected, text } from '../../../config/parsing.js';
import { StepFailure } from '../../../sandbox/index.js';
import { notListed, switchedOff } from '../limits.js';

export const WEB_SCHEMES = ['https', 'http'];
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const HOST = /^(\*\.)?([a-z\d_-]+(\.[a-z\d_-]+)*|\[[\da-f:]+\])(:\d+)?$/i;
const A_HOST = 'a host such as example.com, *.example.com or example.com:8443';

export const hostField: Field<string> = convert(
  text(A_HOST, (value) => (HOST.test(value) ? null : expected(A_HOST, value))),
  (value) => value.toLowerCase(),
);

export function urlProblem(value: string, schemes: readonly string[]): string | null {
  const url = URL.canParse(value) ? new URL(value) : null;
  if (url?.username || url?.password)
    return 'This URL holds a user name or password, which logs would show. Remove it.';
  return url && schemes.includes(url.protocol.slice(0, -1)) ? null : expected(`a URL (${schemes.join(', ')})`, value);
}

export function urlField(schemes: readonly string[]): Field<URL> {
  return convert(
    text('a URL', (value) => urlProblem(value, schemes)),
    (value) => new URL(value),
  );
}

/** A pattern with no port is for the scheme's own port. `*.example.com` is not for example.com itself. */
export function isHostListed(url: URL, patterns: readonly string[]): boolean {
  const hosts = url.port ? [url.host] : [url.host, `${url.host}:${url.protocol === 'https:' ? 443 : 80}`];
  return patterns.some((pattern) =>
    hosts.some((host) => (pattern.startsWith('*.') ? host.endsWith(pattern.slice(1)) : host === pattern)),
  );
}

/** Whether others on the network could read it, or answer in the host's place. */
export function isCleartext(url: URL): boolean {
  return url.protocol === 'http:' && !LOOPBACK.test(url.hostname);
}

interface AllowedAddresses {
  allowed_domains: string[];
  allow_http: boolean;
}

export function refuseUrl(url: URL, { allowed_domains, allow_http }: AllowedAddresses): string | null {
  if (!isHostListed(url, allowed_domains)) return notListed(url.host, 'allowed_domains', allowed_domains);
  return isCleartext(url) && !allow_http ? switchedOff('Plain http', 'allow_http') : null;
}

/** Where a redirect leads. It fails unless the policy allows that address too. */
export function redirectTarget(from: URL, location: string, limits: AllowedAddresses): URL {
  const next = URL.canParse(location, from.href) ? new URL(location, from).href : location;
  const refusal = urlProblem(next, WEB_SCHEMES) ?? refuseUrl(new URL(next), limits);
  if (refusal) throw new StepFailure(`${from.host} redirects elsewhere. ${refusal}`);
  return new URL(next);
}
