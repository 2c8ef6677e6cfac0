import { expect, test } from '@jest/globals';
import { CONFIG, load, refusal } from './load.js';

const pattern = (keys) => `patterns:\n  - name: a\n    message: m\n    ${keys}`;

test.each([
  [pattern("match: 'a(?!b)'"), ':4: patterns.match: Look-around is not supported'],
  [pattern("match: '(?<=a)b'"), 'Look-around is not supported'],
  [pattern("match: '(a)\\1'"), 'A back-reference is not supported'],
  [pattern("match: 'log('"), 'not a regular expression in RE2 syntax'],
  [pattern('match: "\\bany\\b"'), 'Use single quotes'],
  [pattern('match: /todo/i'), 'without the slashes'],
  [pattern('match: ‘todo’'), 'quotes are curly'],
  [pattern('severity: note'), ':2: patterns: Give either `match` or `query`'],
  [pattern("match: a\n    paths: '!tests'"), 'does not start with "!"'],
  [pattern("query: '(call'"), ':4: patterns.query: This is not a tree-sitter query'],
  [pattern("query: '(identifier)'"), 'captures nothing'],
  [pattern("query: '((identifier) @a (#like? @a b))'"), '#like? is not a predicate'],
  [pattern(`query: '((identifier) @a (#match? @a "a(?=b)"))'`), 'Look-around'],
  [pattern("query: '(call_expression) @a'\n    paths: '**/*.py'"), "Python: Bad node name 'call_expression'"],
  [`${pattern('match: a')}\n  - { name: a, match: b, message: m }`, ':5: patterns.name: Another pattern'],
  ['rules: { team/b: off }', 'Unknown rule "team/b"'],
  ['waivers: { reason: r, paths: a }', "Add a finding's `id`, or a `rule`"],
  ['waivers: { reason: r, rule: history/hotspt }', 'history/hotspot'],
  ['waivers: { reason: r, rule: nobody/model }', 'Unknown rule'],
  ['waivers: { reason: r, rule: history/hotspot, until: 2027-02-30 }', 'YYYY-MM-DD'],
  ['waivers: { reason: r, rule: history/hotspot, until: 01/02/2027 }', 'YYYY-MM-DD'],
])('refuses %j', async (text, message) => {
  expect(await refusal({ [CONFIG]: text })).toContain(message);
});

test('a waiver holds on its last day, and is then named as ended', async () => {
  const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
  const waiver = (rule, until) => `\n  - { rule: ${rule}, until: ${until}, reason: r }`;
  const { config, notices } = await load({
    [CONFIG]: `waivers:${waiver('security/model', day(0))}${waiver('import/eslint/*', day(-1))}`,
  });
  expect(config.waivers).toEqual([{ rule: 'security/model', until: day(0), reason: 'r' }]);
  expect(notices).toEqual([
    `The waiver for \`import/eslint\` ended on ${day(-1)}, and no longer applies. Remove it from \`${CONFIG}:3\`, or give it a later \`until\`.`,
  ]);
});

test('says so when no lens runs the patterns', async () => {
  const { notices } = await load({ [CONFIG]: `lenses: history\n${pattern('match: a')}` });
  expect(notices).toEqual([expect.stringContaining('Not checked: team/a')]);
});
