import { sampledTest, slowTest } from '../support/tiers.js';
import { CONFIG, refusal } from './load.js';

sampledTest.each([
  ['\nlense: [history]', 2, 'Unknown key "lense". Did you mean "lenses"?'],
  ['ignor:', 1, 'Did you mean "ignore"?'],
  ['__proto__: { lenses: [] }', 1, 'Unknown key "__proto__"'],
  ['lenses:\n  - history\n  - structur', 3, 'Unknown lens "structur". Did you mean "structure"?'],
  ['lenses: []', 1, 'No lens is enabled'],
  ['lenses: { history: true }', 1, 'Expected a lens, found a mapping'],
  ['models:\n  histroy: openai', 2, 'Did you mean "history"?'],
  ['models:\n  history: antropic', 2, 'Did you mean "anthropic"?'],
  ['models:\n  history: command:./review.sh', 2, 'A config cannot choose "command"'],
  ['models: openai', 1, 'Expected a mapping (maintainability, history'],
  ['rules:\n  structure/filesize: off', 2, 'Did you mean "structure/file-size"?'],
  ['rules:\n  history/hotspot: blockr', 2, 'Did you mean "blocker"?'],
  ['rules:\n  structure/file-size:\n    maxlines: 5', 3, 'Did you mean "maxLines"?'],
  ['rules:\n  structure/file-size:\n    maxLines: many', 3, 'found "many"'],
  ['ignore:\n  - a\n  - src/[a', 3, 'is not closed'],
  ['ignore:\n  - a\n  -\n', 3, 'found nothing'],
  ['ignore: vendor/**, dist/**', 1, 'several patterns'],
  ['ignore:\n  vendor/**\n  dist/**', 1, 'several patterns'],
  ['ignore: “vendor/**”', 1, 'curly'],
  ['ignore:\n  - *.md', 2, 'in quotes'],
  ['ignore:\n  - **/*.md', 2, 'in quotes'],
  ['ignore:\n  - vendor\n  - !vendor/ours', 3, 'in quotes'],
  ['generated:\n  - path: a', 2, 'generated.from: This is missing'],
  ['generated:\n  - { path: a, from: [] }', 2, 'at least one file'],
  ['waivers:\n  - id: 1234567\n    reason: x', 2, '8 hex characters'],
  ['waivers:\n  - id: 12345678', 2, 'waivers.reason: This is missing'],
  ['waivers:\n  id: 12345678\n  reason: " "', 3, 'Expected a reason'],
  ['budget:\n  tokens: 1,500,000', 2, 'plain digits'],
  ['budget:\n  tokens: 100.000', 2, 'plain digits'],
  ['budget:\n  tokens: 0', 2, 'above 0'],
  ['budget:\n  minutes: 99999', 2, 'up to 1440'],
  ['prove:\n  only: pytest', 2, 'Write {files}'],
  ['prove:\n  prepare:\n    - command: make\n      env: { NPM_TOKEN: }', 4, "none of this machine's variables"],
  ['prove:\n  prepare:\n    - command: make\n      env: [NPM_TOKEN]', 4, 'a mapping of variables'],
  ['prove:\n  prepare:\n    - { command: make, action: fs.write }', 3, 'Unknown key "action"'],
  ['prove:\n  prepare: [{ name: a, command: x }, { name: a, command: y }]', 2, 'the same name'],
  ['prove: true', 1, 'Expected a mapping (test, only'],
  ['ignore: [a]\nignore: [b]', 2, 'set twice'],
  ['ignore: [a]\n---\nignore: [b]', 2, 'second YAML document'],
  ['budget:\n\ttokens: 5', 2, 'tabs'],
  ['ignore: [a\n', 1, 'not valid YAML'],
  ['budget:\n\u00A0\u00A0tokens: 5', 2, 'no-break space'],
  ['lenses:\u00A0history', 1, 'no-break space'],
  ['- history', 1, 'Expected a mapping'],
  ['version: 0', 1, 'Expected version 1'],
  ['future: 1\nversion: 2', 2, 'Upgrade review-swarm'],
])('%j is refused at line %i', async (text, line, words) => {
  const [heading, problem] = (await refusal({ [CONFIG]: text })).split('\n');
  expect(problem).toContain(`${CONFIG}:${line}: `);
  expect(problem).toContain(words);
  expect(heading).toContain('1 problem:');
});

test('every problem is reported at once, in the order of the files', async () => {
  const message = await refusal({
    [CONFIG]: 'budget: { token: 1, minutes: x }\nlenses: [ours, nope]\nignore: a\nignore: ../b\n',
    '.review-swarm/lenses/ours.md': '',
  });
  const places = [...message.matchAll(/^ {2}\.review-swarm\/(\S+):/gm)].map((match) => match[1]);
  expect(places).toEqual([1, 1, 2, 4, 4].map((line) => `config.yaml:${line}`).concat('lenses/ours.md:1'));
});

test('a pasted code fence is named', async () => {
  expect(await refusal({ [CONFIG]: '```yaml\nlenses: history\n```\n' })).toContain(':1: This is a Markdown code fence');
});

slowTest('limits on size, aliases, depth and the length of the message', async () => {
  const levels = Array.from({ length: 9 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`);
  expect(await refusal({ [CONFIG]: `a0: &a0 [x]\n${levels.join('\n')}` })).toContain('aliases');
  expect(await refusal({ [CONFIG]: '# filler\n'.repeat(20_000) })).toContain('larger than 128 KiB');
  expect(await refusal({ [CONFIG]: `ignore: ${'['.repeat(20_000)}` })).toContain(CONFIG);
  expect(await refusal({ [CONFIG]: 'ignore: &a [*a]' })).toContain('never ends');
  expect(await refusal({ [CONFIG]: `lenses: [${'x,'.repeat(60)}]` })).toContain('and 10 more');
});
