import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { callCli } from '../support/in-process.js';
import { createRepo } from '../support/repo.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { action } from './in-process.js';
import { Injector, MODEL_FAULTS, nameOf, savePosts } from './matrix.js';
import { startReplay, stopReplay } from './replay-git.js';
import { DEADLINE_MINUTES } from './skip-waits.js';

const { allProbes } = await import('../../src/probes/all-probes.js');
const { UPHELD, answer, isChallenge, lensOf, modelServer } = await import('../support/review.js');

const MODELS = { anthropic: 'anthropic', openai: 'openai', compatible: 'compatible:local' };
const permissions = { 'pull-requests': 'write', statuses: 'write', contents: 'write' };
const GUARD = { path: 'guard.js', quote: 'allowOnce(order);' };
export { UPHELD, answer };
export const REFUTED = {
  text: JSON.stringify({ refuted: true, premise: 'No guard', reason: 'It has one.', ...GUARD }),
};

/**
 * Pull request 7. The structure lens gives `replies` in turn, and its challenger `challenges`; other lenses find nothing.
 * A stream that breaks has said that all is well, so to use it would be a false pass.
 */
export async function openGate({
  provider = 'anthropic',
  lenses = ['structure'],
  rules = {},
  fork = false,
  comments = 'full',
} = {}) {
  stopReplay();
  // The probes take most of a run's time, so a test turns on only one that calls GitHub.
  const off = Object.fromEntries(allProbes.map(({ rule }) => [rule, 'off']));
  const config = { lenses, comments, rules: { ...off, ...rules }, budget: { minutes: DEADLINE_MINUTES } };
  const repo = createRepo({ '.review-swarm/config.yaml': JSON.stringify(config), [GUARD.path]: `${GUARD.quote}\n` });
  const tokens = { [TOKENS.actions]: { login: 'github-actions[bot]', permissions } };
  const answers = new Map();
  const git = (...args) => answers.get(args.join()) ?? answers.set(args.join(), repo.git(...args)).get(args.join());
  const github = await startGitHub({ repo: { git, idOf: (ref) => repo.idOf(ref), url: repo.url }, tokens });
  let injector = new Injector();
  github.chooseFault = (request) => injector.see('github', nameOf(request));

  const model = await modelServer((request) => {
    const role = isChallenge(request) ? 'challenge' : lensOf(request);
    // Two conversations under one name could have both of its faults fall on one of them.
    const brief = request.text.includes('lens (faults and attacks)') ? `${role} (faults)` : role;
    const kind = injector.see('model', `${brief}, turn ${request.turn}`);
    if (kind) return MODEL_FAULTS[kind](role === 'challenge' ? REFUTED : answer());
    const replies = { challenge: gate.challenges, structure: gate.replies }[role] ?? [answer()];
    return replies[request.turn] ?? replies.at(-1);
  });
  const [cache, workspace] = [tempDir(), tempDir()];
  const env = cleanEnv({
    ...github.env,
    ...model.env[provider],
    GITHUB_SERVER_URL: github.url,
    GITHUB_REPOSITORY: github.name,
    GITHUB_WORKSPACE: workspace,
    GITHUB_TOKEN: TOKENS.actions,
    XDG_CACHE_HOME: cache,
    INPUT_MODEL: MODELS[provider],
  });

  const gate = {
    repo,
    github,
    model,
    pull: github.addPull(7, { title: 'Pay', fork }),
    head: '',
    context: 'review-swarm',
    replies: [answer()] as any[],
    challenges: [UPHELD] as any[],
    save: () => savePosts(github),
    push(files) {
      gate.head = repo.pull(7, 'Pay', files);
      answers.clear();
      stopReplay();
    },
    /** What a run is. The default is the Action on `pull_request`. */
    step: (): Promise<any> => gate.action(),
    async action({ event = 'pull_request', payload = {}, inputs = {}, env: more = {} } = {}) {
      const whole = { pull_request: github.pullJson(7), repository: github.repoJson(), ...payload };
      const { code, outputs, log } = await action({ ...env, ...more }, { event, payload: whole, inputs });
      expect(code).toBe(['passed', 'pending'].includes(outputs.verdict) ? 0 : 1);
      return { ...outputs, log, complains: /^::(?:error|warning)::/m.test(log) };
    },
    async post() {
      const args = ['lens', '--pr', '7', '--repo', github.name, '--post', '--model', MODELS[provider]];
      const { code, stdout, stderr } = await callCli(args, {
        cwd: workspace,
        env: { ...env, GITHUB_TOKEN: TOKENS.user },
      });
      const log = stdout + stderr;
      return { verdict: ['passed', 'failed', 'error'][code], log, complains: /^review-swarm: |: ERROR/m.test(log) };
    },
    async run(next = new Injector()) {
      injector = next;
      model.requests.splice(1);
      // A runner starts with no stored results. What was fetched stays, to save time.
      for (const path of readdirSync(cache, { recursive: true }) as string[]) {
        if (path.endsWith('/results')) rmSync(join(cache, path), { recursive: true });
      }
      const step = await gate.step();
      // The first run after a push has fetched it.
      startReplay();
      return { ...step, ...gate.posts(), calls: injector.calls };
    },
    posts: () => ({
      states: github.statesOf(gate.head, gate.context),
      comments: github.comments.map(({ body }) => body),
      reactions: github.comments.flatMap(({ reacted = [] }) => reacted),
      inline: github.reviewComments.map(({ body, line, resolvedBy }) => ({ body, line, resolvedBy })),
      reviews: github.reviews.map(({ body }) => body),
    }),
  };
  return gate;
}
