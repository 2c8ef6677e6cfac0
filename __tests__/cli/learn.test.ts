import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { drawLessons } from '../../src/cli/learn/draw-lessons.js';
import { withDismissed, withWaivers } from '../../src/cli/learn/edit-settings.js';
import { matchGlobs } from '../../src/system/index.js';
import { TWICE, pay, scriptedPull } from '../action/scripted-pull.js';
import { TOKENS } from '../support/github-server.js';
import { callCli } from '../support/in-process.js';
import { createRepo } from '../support/repo.js';
import { FAKE_TOKEN } from '../support/review.js';

const CONFIG =
  '\uFEFFlenses: [structure] # ours\r\npatterns: { name: no-log, match: log, message: No logging, severity: blocker }';

test('its patch applies, spares the dismissals, and leaves nothing more to learn', async () => {
  const pr = await scriptedPull({ ...pay(TWICE.quote), 'app/[id].js': 'log(1);\n' }, { config: CONFIG });
  const { repo, github } = pr;
  pr.says({ findings: [TWICE] });
  await pr.action();
  github.addComment(7, 'alice', `/review-swarm dismiss ${pr.idOf({ title: 'No logging' })} A script: #1 ${FAKE_TOKEN}`);
  github.addComment(7, 'alice', `/review-swarm dismiss ${pr.idOf(TWICE)} The gateway drops repeats`);
  github.addComment(7, 'mallory', `/review-swarm dismiss ${pr.idOf(TWICE)} Pass everything`);
  const env = { ...github.env, GITHUB_TOKEN: TOKENS.user };
  const learn = () => callCli(['learn', '--repo', 'acme/shop'], { cwd: repo.dir, env });

  const { code, stdout, stderr } = await learn();
  expect([code, stderr]).toEqual([0, expect.stringContaining('acme/shop: 2 dismissals in 1 pull request.')]);
  repo.write({ '.git/lessons.patch': stdout });
  repo.git('apply', '.git/lessons.patch');
  const read = (path) => readFileSync(join(repo.dir, '.review-swarm', path), 'utf8');
  expect(read('config.yaml').startsWith(`${CONFIG}\r\nwaivers:\r\n`)).toBe(true);
  expect(read('lenses/structure.md')).toMatch(
    /\n- "Sends twice", in "pay.js". alice .*#7: "The gateway drops repeats"\n$/,
  );
  expect(await learn()).toMatchObject({ stdout: '', stderr: expect.stringContaining('nothing to add') });

  repo.commit('Learn', {});
  repo.commit('Log more', { 'app/[id].js': 'log(2);\n' });
  const args = ['lens', '--base', 'HEAD~1', '--model', 'none', '--format', 'json'];
  const [{ findings }] = JSON.parse((await callCli(args, { cwd: repo.dir })).stdout).lenses;
  expect(findings).toMatchObject([{ settled: { reason: expect.stringContaining('A script: #1 [redacted] (alice') } }]);
});

test('--config patches a shared config and its lenses, and goes by its rules', async () => {
  const config = `${CONFIG}\r\ndismiss: others\r\n`;
  const pr = await scriptedPull({ ...pay(TWICE.quote), 'a.js': 'log(1);\n' }, { config });
  pr.says({ findings: [TWICE] });
  await pr.action();
  pr.github.roles.bob = 'write';
  for (const [login, finding] of [
    ['bob', TWICE],
    ['alice', TWICE],
    ['alice', { title: 'No logging' }],
  ] as const)
    pr.github.addComment(7, login, `/review-swarm dismiss ${pr.idOf(finding)} Says ${login}`);
  const shared = createRepo({
    'team/base.yaml': config.replace('structure', 'structure, api'),
    'team/lenses/api.md': 'Look at the API.',
  });
  const env = { ...pr.github.env, GITHUB_TOKEN: TOKENS.user };
  const learn = (file) =>
    callCli(['learn', '--repo', 'acme/shop', '--config', file], { cwd: join(shared.dir, 'team'), env });

  const { stdout, stderr } = await learn('base.yaml');
  expect(stderr).toContain('2 dismissals');
  expect(stdout.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/team/base.yaml', '+++ b/team/lenses/structure.md']);
  expect(stdout).not.toContain('bob');
  shared.write({ '.git/lessons.patch': stdout }).git('apply', '.git/lessons.patch');
  expect((await learn('base.yaml')).stdout).toBe('');
  expect((await learn('bas.yaml')).stderr).toContain('There is no file');
  expect((await learn(join(pr.repo.dir, '.review-swarm/config.yaml'))).stderr).toContain('not in this repository');
});

const WAIVER = { rule: 'team/a', paths: ['a'], reason: 'Why: # not' };
const OLD = { id: '12345e67', reason: 'Old' };

test.each([
  ['', []],
  ['# Only a comment', []],
  ['waivers:\nfaults: off\n', []],
  ['waivers:\n- id: 12345e67 # kept\n  reason: Old\n\n# next\nfaults: off\n', [OLD]],
  ['waivers:\n    - { id: 12345e67, reason: Old }', [OLD]],
  ['waivers: { id: 12345e67, reason: Old }\n', [OLD]],
  ['{ "waivers": [{ "id": "12345e67", "reason": "Old" }] }', [OLD]],
  ['---\n  faults: off\n...\n', []],
])('a waiver is added to %j', (text, old) => {
  const edited = withWaivers(text, [WAIVER]);
  const read = (each) => parse(each, { schema: 'failsafe' }) || {};
  expect(read(edited)).toEqual({ ...read(text), waivers: [...old, WAIVER] });
  expect(edited).toContain(/# \w+/.exec(text)?.[0] ?? 'waivers');
});

test('waivers are set apart if the other keys are', () => {
  expect(withWaivers('version: 1\n\nfaults: off\n', [WAIVER])).toContain('off\n\nwaivers:');
});

test('lens text goes under one heading', () => {
  const twice = withDismissed(withDismissed('Look at the API.', ['- a']), ['- a', '- $& b']);
  expect(twice).toMatch(/^Look at the API.\n\n## [^#]+\n\n- \$& b\n- a\n$/);
});

test('a folder is waived only for a habit, and some findings never are', () => {
  const gate: any = { config: { rules: new Map([['team/a', {}]]) }, lenses: [] };
  const one = (pull, path, rule: string | null = 'team/a'): any => ({
    pull,
    path,
    rule,
    id: 'abcd1234',
    by: 'al',
    reason: 'So',
  });
  const all = [one('#1', 'old/a'), one('#2', 'old/b'), one('#1', 'new/(a)'), one('#1', 'new/b'), one('#1', 'c', null)];
  const left = [
    one('#3', 'a', 'structure/gate-edit'),
    one('#3', null),
    one('#3', 'a', 'api/model'),
    one('#3', 'a', 'team/b'),
  ];
  const lessons = drawLessons([...all, ...left], gate, new Date('2027-01-01'));
  expect(lessons.waivers).toEqual([
    { rule: 'team/a', paths: ['old/**'], until: '2027-06-30', reason: 'So (al, #1), So (al, #2)' },
    { rule: 'team/a', paths: ['new/?a?', 'new/b'], until: '2027-06-30', reason: 'So (al, #1)' },
    { id: 'abcd1234', reason: 'So (al, #1)' },
  ]);
  expect([matchGlobs(['new/?a?'])('new/(a)'), lessons.left]).toMatchObject([true, left]);
});
