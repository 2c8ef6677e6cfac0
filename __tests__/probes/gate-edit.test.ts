import { readChange } from '../../src/git/change/read-change.js';
import { gateEdit } from '../../src/probes/structure/gate-edit/gate-edit.js';
import { configLoosens } from '../../src/probes/structure/gate-edit/what-loosens.js';
import { changeOf } from '../support/read-change.js';
import { createRepo } from '../support/repo.js';
import { sampledTest } from '../support/tiers.js';
import { runProbe } from './run-probe.js';

const [CONFIG, LENS, CI] = ['.review-swarm/config.yaml', '.review-swarm/lenses/api.md', '.github/workflows/ci.yml'];
const workflow = (step) => `on: [pull_request, merge_group]\njobs:\n  a:\n    steps:\n      - ${step}\n`;
const gate = workflow('uses: acme/review-swarm@v1');
const hitsOf = async (before, after) => (await runProbe(gateEdit, before, after)).hits;

sampledTest.each([
  ["adds the review's own config", {}, { [CONFIG]: 'lenses: [history]\n' }, { line: 1 }],
  ["edits one of the review's own lenses", { [LENS]: 'a\nb\n' }, { [LENS]: 'a\nc\n' }, { line: 2, side: 'head' }],
  ["deletes one of the review's own lenses", { [LENS]: 'a\n' }, { [LENS]: null }, { side: 'base' }],
  ["renames the review's own config", { [CONFIG]: 'a: b\n' }, { [CONFIG]: null, old: 'a: b\n' }, { path: 'old' }],
  ['deletes a workflow that runs the review', { [CI]: gate }, { [CI]: null }, { path: CI }],
])('%s', async (title, before, after, place) => {
  expect(await hitsOf(before, after)).toMatchObject([
    { title: `The change ${title}`, body: expect.stringContaining("used the base branch's"), ...place },
  ]);
});

test.each([
  gate,
  workflow('run: npx review-swarm@1 lens'),
  workflow('run: node tools/review-swarm/dist/cli.js lens --post'),
  `name: review-swarm\n${workflow('uses: ./')}`,
])('knows the workflow %j', async (text) => {
  expect(await hitsOf({}, { [CI]: text })).toMatchObject([{ body: expect.stringContaining("request's own version") }]);
});

test.each([
  { [CI]: workflow('run: npm test # before review-swarm lens') },
  { [CI]: workflow('run: yamllint .review-swarm/config.yaml') },
  { 'docs/ci.yml': gate, 'examples/.review-swarm/config.yaml': 'a: b\n' },
])('leaves alone %j', async (after) => {
  expect(await hitsOf({}, after)).toEqual([]);
});

sampledTest.each([
  ['', 'lenses: [history, structure]', 'drops the lens `maintainability`'],
  ['', 'rules: { history/hotspot: off }', 'switches `history/hotspot` off'],
  ['rules: { a/b: blocker }', 'rules: { a/b: { severity: note } }', 'sets `a/b` to `note`, from `blocker`'],
  ['rules: { a/b: { maxLines: 5 } }', 'rules: { a/b: { maxLines: 90 } }', 'sets `maxLines` of `a/b` to `90`'],
  ['', 'rules: { structure/duplicate: concern }', undefined],
  ['rules: { structure/duplicate: concern }', '', 'sets `structure/duplicate` to `default`, from `concern`'],
  ['', 'rules: { structure/boundary: concern }', 'sets `structure/boundary` to `concern`, from `default`'],
  ['ignore: a', 'ignore: [a, src/**]', 'ignores `src/**`'],
  ['', 'waivers: [{ id: 12345e67, reason: x }]', 'waives the finding `12345e67`'],
  ['boundaries: [{ from: a, deny: b }]', '', 'removes or alters the boundary for `a`'],
  ['ignore: [a, b]', 'ignore: [a]\nrules: { a/b: blocker }', undefined],
  ['', 'ignore: [', undefined],
  ['', 'ignore: &a [*a]', undefined],
])('from %j to %j', async (before, after, loosens) => {
  const [hit] = await hitsOf({ [CONFIG]: before }, { [CONFIG]: after });
  expect(/loosen the gate: it (.*)\./.exec(hit.body)?.[1]).toBe(loosens);
});

const pattern = (keys) => `patterns: { name: a, message: m, ${keys} }`;
test.each([
  ['', 'enforce: no', 'makes the review a trial that stops nothing'],
  ['enforce: false', '', undefined],
  ['dismiss: others', '', 'lets authors dismiss findings on their own changes'],
  [
    'extends: a/b/c.yaml@v1',
    'extends: a/b/c.yaml@v2',
    'no longer extends `a/b/c.yaml@v1`, takes settings from `a/b/c.yaml@v2`',
  ],
  ['extends: [./a.yml, ./b.yml]', 'extends: [./b.yml, ./a.yml]', 'changes which extended file wins'],
  ['extends: ./a.yml\nenforce: true', 'extends: ./a.yml', 'leaves `enforce` to the files that it extends'],
  [
    'extends: ./a.yml',
    'extends: ./a.yml\nrules: { history/hotspot: concern }',
    'sets `history/hotspot` to `concern`, from `default`',
  ],
  ['extends: ./a.yml\nrules: { history/hotspot: note }', 'extends: ./a.yml', undefined],
  ['imports: { ESLint: blocker }', 'imports: { ruff: blocker }', 'counts the errors of `eslint` as `concern`'],
  [pattern('match: x'), '', 'removes `team/a`'],
  ['', pattern('match: x'), undefined],
  [pattern('match: x'), pattern('match: y, paths: src'), 'changes what `team/a` matches, limits `team/a` to `src`'],
  [pattern('match: x, severity: blocker'), pattern('match: x'), 'sets `team/a` to `default`, from `blocker`'],
  ['rules: { a/b: { paths: [a] } }', 'rules: { a/b: { paths: [a, b] } }', undefined],
  ['rules: { a/b: { paths: [a] } }', "rules: { a/b: { paths: [a, '!a/b'] } }", 'limits `a/b` to `a, !a/b`'],
  ['', 'waivers: { rule: a/b, paths: old, until: 2030-01-01 }', 'waives `a/b` in `old` until `2030-01-01`'],
  ['', 'waivers: { rule: a/b }', 'waives `a/b` everywhere'],
])("a team's keys, from %j to %j", (before, after, loosens) => {
  const severityOf = (rule) => (rule === 'history/hotspot' ? 'note' : undefined);
  expect(configLoosens([before], [after], severityOf).join(', ') || undefined).toBe(loosens);
});

test.each([
  [workflow('run: npm test'), 'no longer runs the review here'],
  [gate.replace('pull_request, ', ''), 'no longer runs on `pull_request`'],
  [`${gate}        continue-on-error: true\n`, 'adds `continue-on-error`'],
])('says what a workflow loosens, though it is ignored: %#', async (after, loosens) => {
  const testRepo = createRepo({ [CI]: gate });
  testRepo.commit('Change', { [CI]: after });
  const { repo, change: range } = await changeOf(testRepo);
  const change = await readChange(repo, range, { ignored: () => true, generated: () => false });
  const [hit] = await gateEdit.run({ repo, change } as any, {});
  expect(hit.body).toContain(loosens);
});

test('folds many files into three hits, the config first', async () => {
  const lenses = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`.review-swarm/a/${name}.md`, name]));
  const hits = await hitsOf({}, { ...lenses, [CONFIG]: '' });
  expect(hits).toMatchObject([{ path: CONFIG }, {}, { body: expect.stringContaining('d.md') }]);
});
