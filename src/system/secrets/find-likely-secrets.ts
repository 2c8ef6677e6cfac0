import type { Span } from './load-credential-scanner.js';

const SECRET_NAME = String.raw`(?:secret|token|passw(?:or)?d|passphrase|credential|(?:api|access|private|auth)[_-]?key)\w{0,30}`;
const LINE_END = String.raw`(?=[ \t]+(?:#|//)|[ \t]*$)`;

/** The first group of each pattern is the value. */
const PATTERNS = [
  /\b((?:sk|rk)[-_](?:live|test|proj|ant|svcacct|or)[-_][\w-]{16,400}|sk-[A-Za-z0-9]{32,200})/dg,
  /\b((?:gh[pousr]|github_pat)_\w{20,600}|AIza[\w-]{35})/dg,
  /\b(eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,2000})/dg,
  /:\/\/[^\s:/@"'`]{0,200}:([^\s/@$<{"'`][^\s/@"'`]{2,200})@/dg,
  /\b_auth(?:Token)? ?= ?["']?((?=[\w+/=.-]{0,400}\d)[\w+/=.-]{16,2000})/dg,
  /\b(?:Bearer|Basic) ((?=[\w+/.=-]{0,400}\d)[\w+/.=-]{20,2000})/dg,
];

/** A value given to a name that says it is secret: in quotes, or alone before a comment or the end of its line. */
const ASSIGNMENT = new RegExp(
  String.raw`${SECRET_NAME}["']?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}(?:["'\x60]([^\s"'\x60$<{(]{8,400})["'\x60]|([\w+/=-]{16,400})${LINE_END})`,
  'dgim',
);
/** Under the name of an environment variable, a short value counts too, if digits are strewn through it. */
const VARIABLE = new RegExp(
  String.raw`(?:PASSW(?:OR)?D|PASSPHRASE|SECRET|TOKEN)(?:=|: {1,8})((?=[\w!@%^*+-]{0,40}\d[a-zA-Z]{1,20}\d)[\w!@%^*+-]{8,400})${LINE_END}`,
  'dgm',
);

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/g;
const KEY_TEXT = /[A-Za-z0-9+/=]{32,}/g;
/** The short last line of a key, after a line break that may be escaped, or set in quotes or a comment. */
const KEY_TAIL = /^(?:\\[rn]|[\s"'`,+#*>]|\/\/){1,80}([A-Za-z0-9+/=]{1,31})(?:\\[rn]|[\s"'`,+#*>/]){0,80}$/d;
const LONGEST_KEY = 16_000;

/** Values that are masked to be safe, but are too uncertain to report as leaks. */
export function findLikelySecrets(text: string): Span[] {
  const assigned = [...text.matchAll(ASSIGNMENT)].filter(([, quoted, bare = '']) =>
    quoted === undefined ? looksRandom(bare) && !looksLikeName(bare) : looksRandom(quoted),
  );
  const matches = [...[...PATTERNS, VARIABLE].flatMap((pattern) => [...text.matchAll(pattern)]), ...assigned];
  const values = matches.flatMap(({ indices }) => {
    const range = indices?.[1] ?? indices?.[2];
    return range ? [{ start: range[0], end: range[1] }] : [];
  });
  return [...values, ...keyBodies(text)];
}

function looksRandom(value: string): boolean {
  return (
    /\d/.test(value) && /[a-z]/i.test(value) && new Set(value).size >= 6 && !/^[A-Z0-9]+(_[A-Z0-9]+)+$/.test(value)
  );
}

/** Three words or more, such as `load_oauth2_token` or `sha256TokenHasher`. */
function looksLikeName(value: string): boolean {
  const words = value.match(/[A-Z]?[a-z]{3,}/g) ?? [];
  return words.length >= 3 && value.replace(/[_-]/g, '').length - words.join('').length <= 3;
}

/** Only what looks like key material is masked, so a key's header cannot hide the code that follows it. */
function keyBodies(text: string): Span[] {
  const spans: Span[] = [];
  let scanned = 0;
  for (const header of text.matchAll(KEY_START)) {
    const from = Math.max(scanned, header.index + header[0].length);
    const rest = text.slice(from, header.index + LONGEST_KEY);
    const body = rest.includes('-----END ') ? rest.slice(0, rest.indexOf('-----END ')) : rest;
    const runs = [...body.matchAll(KEY_TEXT)].map(({ index, 0: run }) => ({ start: index, end: index + run.length }));
    const last = runs.at(-1)?.end;
    const tail = last === undefined ? undefined : KEY_TAIL.exec(body.slice(last))?.indices?.[1];
    if (last && tail) runs.push({ start: last + tail[0], end: last + tail[1] });
    spans.push(...runs.map(({ start, end }) => ({ start: from + start, end: from + end })));
    scanned = from + body.length;
  }
  return spans;
}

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
