import { cpSync, rmSync } from 'node:fs';
import { expect } from '@jest/globals';
import { callCli } from '../support/in-process.js';
import { tempDir } from '../support/temp-dir.js';
import './in-process.js';
import { Injector, MODEL_FAULTS, expectEachFault, nameOf, savePosts } from './matrix.js';

const { modelServer } = await import('../support/review.js');

let injector = new Injector();

/** Gives the project a model. `script` returns the caller's role and its answer, all of which a broken stream has sent. */
export async function addModel(project, provider, script) {
  const model = await modelServer((request) => {
    const [role, answer] = script(request);
    const kind = injector.see('model', `${role}, turn ${request.turn}`);
    return kind ? MODEL_FAULTS[kind](answer) : answer;
  });
  Object.assign(project.env, model.env[provider], { REVIEW_SWARM_WAIT_SECONDS: '5' });
  return model;
}

/** Resolves to what `step` resolves to, and the calls that it made. */
export async function withFaults({ github }, next, step) {
  injector = next;
  github.chooseFault = (request) => injector.see('github', nameOf(request));
  return { ...(await step()), calls: injector.calls };
}

/** A run's id is in all that it posts, and differs from run to run. */
function postsOn({ github, repo, remote, branches }, { run = 'RUN', result = 'main' }) {
  const issues = [...github.issues.values()].map(({ number, title, state, isPull, draft }) => {
    return { number, title, state, isPull, draft };
  });
  const comments = github.comments.map(({ number, body }) => `${number} ${body.split('\n')[0]}`);
  const pushed = branches();
  const added = (pushed ? remote : repo).git('diff', 'main', pushed || result).match(/^\+(?!\+).*/gm);
  return JSON.parse(JSON.stringify({ issues, comments, pushed, added }).replaceAll(run, 'RUN'));
}

function drive(project, args, next = new Injector()) {
  return withFaults(project, next, async () => {
    const all = ['drive', ...args, '--announce', '--format', 'json'];
    const { code, stdout, stderr } = await callCli(all, { cwd: project.repo.dir, env: project.env });
    const report = JSON.parse(stdout || '{}');
    return { result: { code, status: report.status, ...postsOn(project, report) }, stderr, hasRun: 'run' in report };
  });
}

/** Returns a function that puts the clone, the remote and GitHub back as they are now. */
function save({ repo, remote, github }) {
  const copies = [repo.dir, remote.dir].map((dir) => [dir, tempDir()]);
  for (const [dir, copy] of copies) cpSync(dir, copy, { recursive: true });
  const restorePosts = savePosts(github);
  return () => {
    restorePosts();
    for (const [dir, copy] of copies) {
      rmSync(dir, { recursive: true });
      cpSync(copy, dir, { recursive: true });
    }
  };
}

const pulls = ({ issues }) => issues.filter(({ isPull }) => isPull);

/** Gives the command cleanly, and then from the same start with each fault. Resolves to the clean run. */
export async function expectDriveToHold(project, args, choice?) {
  const restore = save(project);
  const clean = await drive(project, args);
  const check = async (next, { server, lasts }) => {
    restore();
    const { result, stderr, hasRun } = await drive(project, args, next);
    expect(stderr).not.toContain('Unexpected failure');
    const outlasted = server === 'model' && lasts === 'spell';
    if (lasts === 'once' || outlasted) return expect(result).toEqual(clean.result);
    if (server === 'model') {
      expect(result).toMatchObject({ code: 2, status: 'interrupted', pushed: '', issues: [] });
      return expect((await drive(project, ['resume', 'latest'])).result).toEqual(clean.result);
    }
    // Anything that is left undone is said, and only an open pull request counts as delivered.
    if (JSON.stringify(result) !== JSON.stringify(clean.result)) expect(stderr).toContain('Could not');
    if (result.code === 0) expect(pulls(result)).toEqual(pulls(clean.result));
    const again = hasRun || args[0] !== 'run' || stderr.includes('drive resume') ? ['resume', 'latest'] : args;
    return expect((await drive(project, again)).result).toEqual(clean.result);
  };
  await expectEachFault(clean.calls, check, choice);
  return { ...clean.result, calls: clean.calls };
}
