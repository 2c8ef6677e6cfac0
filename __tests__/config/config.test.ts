import { sampledTest } from '../support/tiers.js';
import { CONFIG, DEFAULT_LENSES, configOf, load } from './load.js';

const FULL = `version: 1
lenses: [history, security]
models: { history: openai, security: 'compatible:qwen3:8b' }
ignore: ['vendor/**', '*.{png,jpg}']
context: ['docs/é-*.md']
rules: { structure/file-size: { severity: blocker, maxLines: 500 }, history/hotspot: off }
generated: [{ path: out.yaml, from: [in.yaml] }]
waivers:
  - id: 3f9a1c2e
    reason: Accepted until the v2 API goes
budget: { tokens: 200_000, minutes: 2.5 }
`;

const full = {
  lenses: ['history', 'security'],
  models: { history: 'openai', security: 'compatible:qwen3:8b' },
  ignore: ['vendor/**', '*.{png,jpg}'],
  context: ['docs/é-*.md'],
  rules: new Map([['structure/file-size', { severity: 'blocker', options: { maxLines: 500, growth: 50 } }]]),
  generated: [{ path: 'out.yaml', from: ['in.yaml'] }],
  waivers: [{ id: '3f9a1c2e', reason: 'Accepted until the v2 API goes' }],
  budget: { tokens: 200_000, minutes: 2.5 },
};

test('a repository with no config gets the defaults', async () => {
  const settings = await load();
  expect(settings).toMatchObject({ fromBase: true, notices: [] });
  expect(settings.config).toMatchObject({ lenses: DEFAULT_LENSES, budget: { tokens: 1_500_000, minutes: 15 } });
  expect([...settings.config.rules]).toEqual([
    ['structure/file-size', { severity: 'concern', options: { maxLines: 800, growth: 50 } }],
    ['history/hotspot', { severity: 'note', options: {} }],
  ]);
});

sampledTest.each([
  ['clean', { [CONFIG]: FULL }],
  ['.yml', { '.review-swarm/config.yml': FULL }],
  ['a BOM', { [CONFIG]: `\uFEFF${FULL}` }],
  ['CRLF', { [CONFIG]: FULL.replaceAll('\n', '\r\n') }],
  ['CR', { [CONFIG]: FULL.replaceAll('\n', '\r') }],
  ['UTF-16LE', { [CONFIG]: Buffer.from(`\uFEFF${FULL}`, 'utf16le') }],
  ['UTF-16BE', { [CONFIG]: Buffer.from(`\uFEFF${FULL}`, 'utf16le').swap16() }],
  ['Latin-1', { [CONFIG]: Buffer.from(FULL, 'latin1') }],
  ['document markers', { [CONFIG]: `%YAML 1.1\n---\n${FULL}---\n` }],
])('every key is read: %s', async (_, files) => {
  const { config, notices } = await load(files);
  expect(config).toMatchObject(full);
  expect(notices).toEqual([]);
});

sampledTest.each([
  '',
  '# nothing yet\n',
  '---\n',
  '{}',
  'lenses:\nmodels: ~\nignore: null\nrules:\nbudget:\n',
  'rules:\n  history/hotspot:\nbudget: { tokens: }\nmodels: { history: }\n',
])('%j is the same as no config', async (text) => {
  expect(await configOf(text)).toEqual((await load()).config);
});

test('one item stands for a list', async () => {
  const config = await configOf('lenses: history\nignore: my vendor/**\ngenerated: { path: a, from: b }\n');
  expect(config).toMatchObject({
    lenses: ['history'],
    ignore: ['my vendor/**'],
    generated: [{ path: 'a', from: ['b'] }],
  });
});

test('a lens that is listed twice runs once', async () => {
  expect((await configOf('lenses: [history, history]')).lenses).toEqual(['history']);
});

test('anchors and merge keys are expanded', async () => {
  const config = await configOf(
    'ignore: &docs [docs]\ncontext: *docs\nwaivers:\n- &w { id: aaaaaaaa, reason: Old }\n- { <<: *w, id: bbbbbbbb }\n',
  );
  expect(config.context).toEqual(['docs']);
  expect(config.waivers[1]).toEqual({ id: 'bbbbbbbb', reason: 'Old' });
});

sampledTest.each([
  ['off', undefined],
  ['false', undefined],
  ['False', undefined],
  ['{ severity: off }', undefined],
  ['on', 'concern'],
  ['true', 'concern'],
  ['blocker', 'blocker'],
  ['{ maxLines: 5 }', 'concern'],
])('a rule set to %s has the severity %s', async (value, severity) => {
  const { rules } = await configOf(`rules:\n  structure/file-size: ${value}\n`);
  expect(rules.get('structure/file-size')?.severity).toBe(severity);
  expect(rules.has('history/hotspot')).toBe(true);
});

test('a waiver id that looks like a number keeps its text', async () => {
  const ids = ['12345678', '1e345678', '00123456', '0b101010', '3F9A1C2E'];
  const { waivers } = await configOf(`waivers:\n${ids.map((id) => `  - { id: ${id}, reason: 404 }\n`).join('')}`);
  expect(waivers).toEqual(ids.map((id) => ({ id: id.toLowerCase(), reason: '404' })));
});
