import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';
import { cleanEnv } from '../../support/temp-dir.js';
import { slowTest } from '../../support/tiers.js';
import { actionsOf } from './run-jobs.js';

const SLOW = 180_000;

async function exported(steps, file = {}, inputs = {}) {
  const project = driveProject(steps, file);
  expect((await project.text(['export', 'drive.yaml'])).code).toBe(0);
  return { ...project, actions: actionsOf(project.repo, inputs) };
}

slowTest(
  'the jobs of a diamond, each in a fresh clone, give the tree of a local run',
  async () => {
    const note = 'it\'s "$(echo no)"\n`two` lines';
    const { repo, drive, actions } = await exported(
      [
        command('top', 'printf %s {{note}} > note.txt; echo "$MADE" > made.txt; echo from-top'),
        command('left', 'chmod +x tool.sh; rm old.txt; sed -i.bak s/one/ONE/ list; rm list.bak', {
          dependsOn: ['top'],
        }),
        { name: 'right', agent: 'builder', task: '{{steps.top.output}}', dependsOn: ['top'] },
        command(
          'bottom',
          './tool.sh > joined.txt; cat list prepared.txt >> joined.txt; echo {{steps.top.output}} > top',
          {
            dependsOn: ['left', 'right'],
          },
        ),
        command('aside', 'ln -s README.md link'),
      ],
      {
        sandbox: { workspace: 'per-step' },
        vars: { note: null },
        prepare: [{ name: 'make', command: 'echo ready > prepared.txt', exports: { MADE: 'yes' } }],
        agents: [{ name: 'builder', model: 'command:agent.sh' }],
        files: {
          'tool.sh': '#!/bin/sh\necho tool\n',
          'old.txt': 'old\n',
          list: 'one\n2\n3\n4\nfive\n',
          'agent.sh': {
            executable: '#!/bin/sh\ngrep -o from-top > told.txt\nsed -i.bak s/five/FIVE/ list; rm list.bak\n',
          },
        },
      },
      { note },
    );
    const local = await drive(['run', 'drive.yaml', '--var', `note=${note}`]);
    await actions.all();

    const clone = repo.clone();
    clone.git('fetch', actions.fileOf('result', 'work.bundle'), 'refs/review-swarm/*:refs/review-swarm/*');
    const { work } = actions.record('result');
    expect(clone.git('ls-tree', '-r', work)).toBe(repo.git('ls-tree', '-r', local.report.result));
    expect(clone.git('show', `${work}:note.txt`)).toBe(note);
    expect(clone.git('show', `${work}:joined.txt`)).toBe('tool\nONE\n2\n3\n4\nFIVE\nready');
    expect(clone.git('ls-tree', '--name-only', work)).not.toMatch(/^(old|prepared)/m);
  },
  SLOW,
);

test(
  'a step that ends the run makes later jobs end cleanly',
  async () => {
    const { actions, word } = await exported([
      command('look', 'exit 78', { terminalSuccessExitCodes: [78] }),
      command('work', 'touch "$OUTSIDE/ran"', { dependsOn: ['look'] }),
    ]);
    await actions.all();
    expect(word('ran')).toBeNull();
    expect(actions.record('step-work').entries).toMatchObject([{ type: 'step-skipped' }]);
  },
  SLOW,
);

slowTest(
  'a park fails its job with the question, the guard holds, and no job needs the key of another',
  async () => {
    const secret = 'a-value-that-is-masked';
    const { actions } = await exported(
      [
        command('unsure', 'echo "Which port? $MY_TOKEN"; exit 75', { env: ['MY_TOKEN'] }),
        { name: 'stray', agent: 'local', task: 'Work', scope: ['src'] },
        { name: 'paid', agent: 'remote', task: 'Work' },
      ],
      {
        agents: [
          { name: 'local', model: 'command:agent.sh' },
          { name: 'remote', model: 'anthropic' },
        ],
        files: { 'agent.sh': { executable: '#!/bin/sh\necho x > elsewhere.txt\n' } },
      },
    );
    const parked = await actions.job('step-unsure', { MY_TOKEN: secret });
    expect(parked).toMatchObject({ code: 1, stdout: expect.stringContaining('Which port?') });
    expect(JSON.stringify([parked, actions.record('step-unsure')])).not.toContain(secret);
    expect(await actions.job('step-stray')).toMatchObject({ code: 1, stdout: expect.stringContaining('diff guard') });
    expect(await actions.job('step-paid')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('ANTHROPIC_API_KEY'),
    });
  },
  SLOW,
);

slowTest(
  'an artifact from elsewhere, or with a bundle that fails fsck, is refused',
  async () => {
    const { repo, actions, word } = await exported([
      command('first', 'echo 1 > one'),
      command('second', 'touch "$OUTSIDE/ran"', { dependsOn: ['first'] }),
    ]);
    await actions.job('step-first');
    const sound = actions.record('step-first');
    const refusal = async (changes) => {
      writeFileSync(actions.fileOf('step-first', 'job.json'), JSON.stringify({ ...sound, ...changes }));
      const { code, stderr } = await actions.job('step-second');
      expect(code).toBe(2);
      return stderr;
    };
    expect(await refusal({ base: 'a'.repeat(40) })).toContain('another base');
    expect(await refusal({ workflow: 'other' })).toContain('another workflow');
    expect(await refusal({ version: 2 })).toContain('version 2');
    expect(await refusal({ entries: [{ type: 'step-skipped', step: 'second', reason: '' }] })).toContain(
      'another step',
    );

    const bundle = actions.fileOf('step-first', 'work.bundle');
    writeFileSync(bundle, readFileSync(bundle).subarray(0, -30));
    expect(await refusal({})).toContain('index-pack');

    const input = `100644 blob ${repo.git('rev-parse', 'HEAD:README.md')}\t.git\n`;
    const tree = execFileSync('git', ['mktree'], { cwd: repo.dir, env: cleanEnv(), input, encoding: 'utf8' }).trim();
    const work = repo.git('commit-tree', '-p', 'HEAD', '-m', 'Malformed', tree);
    repo.git('update-ref', 'refs/malformed/work', work);
    repo.git('bundle', 'create', bundle, 'refs/malformed/work', '^HEAD');
    expect(await refusal({ work, entries: [{ ...sound.entries.at(-1), work }] })).toContain('hasDotgit');
    expect(word('ran')).toBeNull();
  },
  SLOW,
);

slowTest(
  'the delivering job pushes only the tree that was verified, prepares nothing, and can be run again',
  async () => {
    const steps = (more) => [
      command('build', 'echo 1 > one'),
      { name: 'verify', type: 'verify', commands: ['test -f one'], dependsOn: ['build'] },
      command('after', more, { dependsOn: ['verify'] }),
      { name: 'pr', type: 'deliver', dependsOn: ['after'] },
    ];
    const sound = await exported(steps('true'), {
      prepare: [{ name: 'count', command: 'printf x >> "$OUTSIDE/prepared"' }],
    });
    await sound.actions.all();
    expect(sound.word('prepared')).toBe('xxx');
    const pushed = sound.repo.git('rev-parse', 'drive/actions-7');
    expect(sound.repo.git('show', `${pushed}:one`)).toBe('1');
    expect((await sound.actions.job('step-pr')).code).toBe(0);
    expect(sound.repo.git('rev-parse', 'drive/actions-7')).toBe(pushed);

    const changed = await exported(steps('echo 2 > one'));
    await expect(changed.actions.all()).rejects.toThrow(/step-pr exited with 1[^]*not what the step verify passed/);
    expect(changed.repo.git('branch', '--list', 'drive/*')).toBe('');
  },
  SLOW,
);

slowTest(
  'jobs carry JSON, a skipped step and the work of items',
  async () => {
    const { repo, actions } = await exported([
      command('scan', `echo a > a; echo '["x", "bad", "y"]'`, { output: { type: 'array' } }),
      command('off', 'false', { dependsOn: 'scan', when: "contains(steps.scan.json, 'z')" }),
      command('each', 'cat a > {{item}}; test {{item}} != bad', {
        dependsOn: 'off',
        forEach: 'steps.scan.json',
        onItemFailure: 'undo',
      }),
      { name: 'last', type: 'wait', dependsOn: 'each', command: 'echo {{steps.each.json.1.status}} ? bad* > seen' },
    ]);
    await actions.all();
    repo.git('fetch', actions.fileOf('result', 'work.bundle'), 'refs/review-swarm/*:refs/review-swarm/*');
    expect(repo.git('show', `${actions.record('result').work}:seen`)).toBe('undone a x y bad*');
  },
  SLOW,
);

test('an export refuses a schema that is not valid', async () => {
  const { text } = driveProject([command('a', 'true', { output: { type: 'objet' } })]);
  const { code, stdout, stderr } = await text(['export', 'drive.yaml']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining('not a valid JSON Schema')]);
});
