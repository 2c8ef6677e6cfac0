import { describe, expect, test } from '@jest/globals';
import { configSchema } from '../../src/config/config-schema.js';
import { decodeSource } from '../../src/config/decode-source.js';
import { parseLens } from '../../src/config/parse-lens.js';
import { describeProblem } from '../../src/config/source.js';
import { parseYaml } from '../../src/config/yaml/parse-yaml.js';
import { parseWorkPackage } from '../../src/drive/steps/work-package.js';
import { parseWorkflow } from '../../src/drive/workflow/parse-workflow.js';
import { matchGlobs } from '../../src/system/match-globs.js';

const WORDS = 'ядро 核心一 النواة café';
const CHOICES = { workflow: null, vars: {}, models: [] };
const STEPS = 'workflows:\n  - name: a\n    steps:\n      - name: b\n        type: deterministic\n';
const workflowOf = (workflow, policy = null) => {
  const { workflow: value, problems } = parseWorkflow({ workflow, policy }, CHOICES);
  return { value, problems };
};

const PARSERS = {
  config: (source) => parseYaml(source, configSchema([{ name: 'a', description: '', brief: '', byDefault: true }], [])),
  lens: (source) => parseLens(source, []),
  workflow: workflowOf,
  policy: (source) => workflowOf({ file: 'w', text: `policy: p\n${STEPS}        command: ls` }, source),
  package: parseWorkPackage,
};

/** What is loaded, or the problems as they are printed. */
function load(kind, bytes) {
  const source = decodeSource('a.md', Buffer.from(bytes));
  const { value, problems } = source.value ? PARSERS[kind](source.value) : source;
  return value ?? problems.map(describeProblem).join('\n');
}

const wide = (text) => Buffer.from(text, 'utf16le');
const SAVED: [string, (text) => any][] = [
  ['UTF-8', (text) => text],
  ['a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['UTF-16LE', (text) => wide(`\uFEFF${text}`)],
  ['UTF-16BE', (text) => wide(`\uFEFF${text}`).swap16()],
  ['UTF-16LE with no BOM', wide],
  ['UTF-16BE with no BOM', (text) => wide(text).swap16()],
  ['trailing spaces and tabs', (text) => text.replaceAll('\n', ' \t\n')],
];

describe.each([
  ['config', `---\nignore: &a\n  - ${WORDS}/**\ncontext: *a\n...\n`, { context: [`${WORDS}/**`] }],
  ['lens', `---\ndefault: false\n---\n${WORDS}\n`, { brief: WORDS, byDefault: false }],
  [
    'workflow',
    `---\n${STEPS}        <<: { command: echo ${WORDS} }\n`,
    { steps: [{ work: { command: `echo ${WORDS}` } }] },
  ],
  ['policy', `deny:\n  - ${WORDS}/**\n`, { policy: { deny: [`${WORDS}/**`] } }],
  ['package', `---\ntitle: ${WORDS}\ndone: npm test\n---\nDo it.\n`, { title: WORDS, done: ['npm test'] }],
])('%s', (kind, text, expected) => {
  test.each(SAVED)('%s', (_, save) => expect(load(kind, save(text))).toMatchObject(expected));
});

test('UTF-16 with no ASCII at all, and Windows-1252', () => {
  expect(load('lens', wide('\uFEFF检查接口')).brief).toBe('检查接口');
  expect(load('lens', Buffer.from('Caf\xe9 \x96 \x93API\x94', 'latin1')).brief).toBe('Café – “API”');
});

test('a line of Windows-1252 in a file of UTF-8, with no line break after it', () => {
  const bytes = Buffer.concat([Buffer.from('\uFEFFядро → é\r\n'), Buffer.from('caf\xe9', 'latin1')]);
  expect(load('lens', bytes).brief).toBe('ядро → é\ncafé');
});

test.each([
  ['--- # keys', '---'],
  ['---', '...'],
  ['—', '—'],
  ['----', '----'],
  ['\u200B---', '---'],
])('front matter between %s and %s', (open, close) => {
  expect(load('lens', `${open}\ndefault: false\n${close}\nLook.`)).toMatchObject({ brief: 'Look.', byDefault: false });
});

test('a lens inside a code fence keeps its front matter', () => {
  const lens = load('lens', '```markdown\n---\ndefault: false\n---\nLook.\n```\n');
  expect(lens).toMatchObject({ brief: 'Look.', byDefault: false });
});

test('a work package with CR alone, as it comes from git', () => {
  const text = '---\rtitle: A\rdone: npm test\r---\rDo it.';
  expect(parseWorkPackage({ file: 'a.md', text }).value).toMatchObject({ title: 'A', objective: 'Do it.' });
});

test.each([
  [
    'Windows-1251',
    Buffer.from('# \xff\xe4\xf0\xee\nignore: \xff\xe4\xf0\xee', 'latin1'),
    /:2: .*Save the file as UTF-8/,
  ],
  ['UTF-32', Buffer.from('\xff\xfe\0\0a\0\0\0', 'latin1'), /Save it as UTF-8/],
  ['curly quotes in Windows-1252', Buffer.from('ignore: \x93a/**\x94', 'latin1'), /quotes are curly/],
  ['German quotes', 'ignore: „a/**“', /quotes are curly/],
  ['a no-break space after a dash', 'verify:\n  -\u00A0npm test', /:2: .*no-break space/],
  ['a no-break space after a key', 'models:\n  a:\u00A0openai', /:2: .*no-break space/],
  ['a no-break space before a comment', 'ignore: a\u00A0# old', /:1: .*no-break space/],
  ['an ideographic space', 'budget:\n\u3000tokens: 5', /:2: .*U\+3000/],
  ['a full-width colon', 'ignore：a', /:1: .*full-width colon/],
  ['a zero-width space', 'ignore: vendor\u200B/**', /invisible character/],
  ['a direction mark', 'ignore: vendor\u200E', /invisible character/],
  ['colour codes', '\x1B[32mignore: a\x1B[0m', /:1: .*control character \(U\+001B\)/],
  ['an end-of-file mark', 'ignore: a\x1A', /:1: .*control character \(U\+001A\)/],
  ['a bullet', 'ignore:\n  • vendor', /dash or bullet/],
  ['full-width brackets', 'ignore: ［vendor］', /brackets are full-width/],
  ['full-width letters', 'models: { a: ｏｐｅｎａｉ }', /Did you mean "openai"/],
  ['UTF-16 appended to UTF-8', Buffer.concat([Buffer.from('ignore: a\n'), wide('verify: b\r\n')]), /partly UTF-8/],
  [
    'UTF-8 appended to UTF-16',
    Buffer.concat([wide('\uFEFFignore: a\r\n'), Buffer.from('verify: b\n')]),
    /partly UTF-8/,
  ],
  [
    'a code fence, and no message for each line',
    '```yaml\n# Ours\nignore: a\nverify: b\n```',
    /^(.*code fence.*\n?)+$/,
  ],
  ['a tab', 'budget:\n\ttokens: 5', /:2: .*tabs/],
])('%s: the message names the cause', (_, bytes, message) => expect(load('config', bytes)).toMatch(message));

test.each([
  ['ls \\ \n  -l', 'a space after the "\\"'],
  ["cat <<'EOF' >a\nb\nEOF \nnpm test", 'ends a here-document'],
  ['npm\u00A0test', 'no-break'],
  ['“npm test”', 'curly quote'],
  ["ls \\\n  -l \ncut -d\\ \ncat <<EOF \nword \nEOF\necho 'Fini\u00A0! “a”'", null],
])('the command %j loads, with a notice if bash would misread it', (command, cause) => {
  const text = `${STEPS}        command: ${JSON.stringify(command)}`;
  const { problems, notices } = parseWorkflow({ workflow: { file: 'w', text }, policy: null }, CHOICES);
  expect(problems).toEqual([]);
  expect(notices.map((notice) => notice.includes(cause))).toEqual(cause ? [true] : []);
});

test('prose keeps its no-break spaces', () => {
  const reason = 'Accepté\u00A0! Voir «\u00A0v2\u00A0»';
  expect(load('config', `waivers:\n  - id: 3f9a1c2e\n    reason: ${reason}`).waivers).toEqual([
    { id: '3f9a1c2e', reason },
  ]);
});

test('a pattern matches whether its accents, or those of the path, are composed or not', () => {
  const forms = ['NFC', 'NFD'].map((form) => 'café/й/が'.normalize(form));
  expect(forms.flatMap((glob) => forms.map((path) => matchGlobs([glob])(`${path}/a`)))).toEqual([
    true,
    true,
    true,
    true,
  ]);
});
