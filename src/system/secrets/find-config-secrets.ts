import type { Span } from './load-credential-scanner.js';

const CONFIG_FILE = /\.(ya?ml|tfvars(\.json)?|tf|hcl|toml|ini|cfg|cnf|conf|properties)$/i;
/** Here a value without quotes is an expression. */
const HAS_EXPRESSIONS = /\.(tf|hcl)$/i;
/** A value holds no space, and without quotes nothing that a shell acts on, so that no command can pass for one. */
const SETTING =
  /(?:(passw(?:or)?d|passphrase)|secret|token|(?:api|access|private|secret)[_-]?key)["']?[ \t]{0,40}[:=][ \t]{0,8}(?:["']([^\s"'`]{6,400})["']|(\w[\w!@#%^*+/=.~-]{5,400})(?=[ \t]+#|[ \t]*$))/dgim;
const REFERENCE = /^[$<%]|\$[({]|\{\{|^[A-Z0-9]+(_[A-Z0-9]+)+$|^(string|required|optional)$/;
/** Under `secret` or `token`, lower-case words name a secret that is kept elsewhere. */
const NAME = /^[a-z_./-]+\d{0,2}$/;

/** In a configuration file, what is given to `password` is one, however much it looks like a name in code. */
export function findConfigSecrets(paths: readonly string[], text: string): Span[] {
  if (!paths.some((path) => CONFIG_FILE.test(path))) return [];
  const needsQuotes = paths.every((path) => HAS_EXPRESSIONS.test(path));
  return [...text.matchAll(SETTING)].flatMap(({ 1: password, 2: quoted, 3: bare, indices }) => {
    const value = quoted ?? (needsQuotes ? undefined : bare);
    const range = indices?.[2] ?? indices?.[3];
    if (!value || !range || REFERENCE.test(value) || (!password && NAME.test(value))) return [];
    return [{ start: range[0], end: range[1] }];
  });
}
