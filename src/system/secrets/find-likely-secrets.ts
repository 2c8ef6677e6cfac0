import type { Span } from './load-credential-scanner.js';
import { secrecyOf } from './secret-names.js';
import { isMixed, isRandom, isReference } from './secret-values.js';

/** The first group of each pattern is the value. */
const TOKENS = [
  /\b((?:sk|rk)[-_](?:live|test|proj|ant|svcacct|or)[-_][\w-]{16,400}|sk-[A-Za-z0-9]{32,200})/dg,
  /\b((?:gh[pousr]|github_pat)_\w{20,600}|AIza[\w-]{35})/dg,
  // Also what is left of an installation token that a program has cut short.
  /(ghs_\d{1,20}_eyJ[\w-]{0,2000}(?:\.[\w-]{1,8000}){0,2})/dg,
  // Starts only where a word does, so that each word is read once.
  /(?<![\w-])(eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,2000})/dg,
  /\b(?:Bearer|Basic|Authorization: \w{1,20}) ((?=[\w+/.=-]{0,400}\d)[\w+/.=-]{20,2000})/dg,
  /[?&;]sig=([\w%+/=]{20,200})/dg,
  /\/(?:api\/webhooks\/\d{1,30}\/|bot\d{1,20}:)([\w-]{30,200})/dg,
];

const ARGUMENT = String.raw`\\?["']?([^\s"'\x60;&|<>()\\]{4,200})`;
const STRING = String.raw`\\?["']([^\s"'\\]{4,200})\\?["']`;
const OPTIONS = String.raw`\b(?:[^\n;|&]|(?<=\\)\n){0,200}? `;

/** Passwords that are known by their place, and have no name. */
const PLACES = [
  String.raw`\b(?:mysql\w{0,10}|mariadb)${OPTIONS}-p${ARGUMENT}`,
  String.raw`\b(?:sshpass|login|mongo\w{0,10})${OPTIONS}-p ?${ARGUMENT}`,
  String.raw`\b(?:sqlcmd|bcp|mosquitto_[ps]ub)${OPTIONS}-P ?${ARGUMENT}`,
  String.raw`\bredis-cli${OPTIONS}-a ${ARGUMENT}`,
  String.raw`\bldap\w{1,10}${OPTIONS}-w ${ARGUMENT}`,
  String.raw` (?:-u|--user|--auth)[ =]?["']?[\w.@$-]{1,80}:(?!\d+\s)${ARGUMENT}`,
  String.raw`\becho ["']?(?:\w{1,40}:)?${ARGUMENT}["']? ?\| ?(?:sudo )?(?:chpasswd|-S|[^\n|]{0,120}-stdin)`,
  String.raw`\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|identified by|ConvertTo-SecureString(?: -String)?) ${STRING}`,
  // The argument after a user's name: `auth=("bot", "…")`, `login(user, "…")`.
  String.raw`(?:[Aa]uth(?:enticate)?|[Ll]ogin|Credentials?|[Cc]onnect(?:ion)?|PDO|mysqli)(?: ?= ?)?\((?:[^()]{1,200}?, ?${STRING})(?=\s{0,40}\)|, ?["'][A-Za-z_.]{1,40}["']\))`,
  // The addresses of Go's MySQL driver and of Oracle.
  String.raw`\w:([^\s"'\x60:@]{4,200})@(?:tcp|unix)\(`,
  String.raw`(?:\boracle:thin:|\bsqlplus )\w{1,80}/([^\s"'@]{4,200})@`,
].map((source) => new RegExp(source, 'dg'));

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/g;
const KEY_TEXT = /[A-Za-z0-9+/=]{32,}/g;
/** The short last line of a key, after a line break that may be escaped, or set in quotes or a comment. */
const KEY_TAIL = /^(?:\\[rn]|[\s"'`,+#*>]|\/\/){1,80}([A-Za-z0-9+/=]{1,31})(?:\\[rn]|[\s"'`,+#*>/]){0,80}$/d;
const LONGEST_KEY = 16_000;

/** Values that are known by their shape or their place. They are masked, but are too uncertain to report as leaks. */
export function findLikelySecrets(text: string): Span[] {
  const passwords = groupsOf(text, PLACES).filter(({ start, end }) => {
    const value = text.slice(start, end);
    return !isReference(value) && (isMixed(value) || isRandom(value));
  });
  return [...groupsOf(text, TOKENS), ...passwords, ...keyBodies(text), ...kubernetesData(text), ...secretColumns(text)];
}

function groupsOf(text: string, patterns: readonly RegExp[]): Span[] {
  return patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ indices }) => ({ start: indices?.[1]?.[0] ?? 0, end: indices?.[1]?.[1] ?? 0 })),
  );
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

const SECRET_KIND = /^kind: ["']?Secret\b/m;
const DATA_BLOCK = /^(?:data|stringData):(?:\r?\n(?:[ #].*)?){1,2000}/gm;
const DATA_VALUE = /^ {1,80}[\w.-]{1,253}: {1,80}["']?(\w[^\s"'`;&|$]{3,40000})["']?$/dgm;

/** Every value of a Kubernetes Secret, whatever its name. */
function kubernetesData(text: string): Span[] {
  if (!SECRET_KIND.test(text)) return [];
  let offset = 0;
  return text.split(/^(?=---)/m).flatMap((document) => {
    const from = offset;
    offset += document.length;
    if (!SECRET_KIND.test(document)) return [];
    return [...document.matchAll(DATA_BLOCK)].flatMap(({ index, 0: block }) =>
      groupsOf(block, [DATA_VALUE]).map(({ start, end }) => ({ start: from + index + start, end: from + index + end })),
    );
  });
}

const TABLE_HEADER = /^[\w" -]{1,60}(?:([,;\t])[\w" -]{1,60}){1,60}(?=\r?\n)/;

/** In a text that opens as a CSV file does, the cells under a heading such as `password`. */
function secretColumns(text: string): Span[] {
  const [header = '', separator] = TABLE_HEADER.exec(text) ?? [];
  if (separator === undefined) return [];
  const columns = header.split(separator).map((name) => ['password', 'secret'].includes(secrecyOf(name) ?? ''));
  if (!columns.includes(true)) return [];
  return [...text.matchAll(/(?<=\n).+/g)].flatMap(({ index, 0: row }) => {
    const cells = row.split(separator);
    if (cells.length !== columns.length) return [];
    let end = index - 1;
    return cells.flatMap((cell, i) => {
      end += cell.length + 1;
      return columns[i] && /^[^\s()|]{4,}$/.test(cell) ? { start: end - cell.length, end } : [];
    });
  });
}
