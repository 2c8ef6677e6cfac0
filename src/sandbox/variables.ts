import type { Environment } from '../system/index.js';

/** Variables as a file declares them. A null value passes on the runner's own variable of that name. */
export type DeclaredVariables = Record<string, string | null>;

/** A name that is passed on and that the runner does not have stays unset. */
export function resolveVariables(variables: DeclaredVariables, env: Environment): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, given]) => {
      const value = given ?? (Object.hasOwn(env, name) ? env[name] : undefined);
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

/** These name the certificates to trust, so a sandbox has to show their files too. */
export const CERTIFICATE_VARIABLES = [
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'NODE_EXTRA_CA_CERTS',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'CARGO_HTTP_CAINFO',
  'PIP_CERT',
];
const HARMLESS = /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|USER|LOGNAME|CI|NO_COLOR|GIT_CONFIG_NOSYSTEM|GIT_ALLOW_PROTOCOL)$/;
const PROXY = /^(https?|all|no)_proxy$/i;

/** The runner's variables that every step gets. A proxy's address is left out if it holds a login. */
export function basicVariables(env: Environment): Record<string, string> {
  const kept = Object.entries(env).flatMap(([name, value]) =>
    value && (HARMLESS.test(name) || CERTIFICATE_VARIABLES.includes(name) || (PROXY.test(name) && !value.includes('@')))
      ? [[name, value]]
      : [],
  );
  return { ...Object.fromEntries(kept), TERM: 'dumb', GIT_TERMINAL_PROMPT: '0' };
}
