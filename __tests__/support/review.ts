import { afterEach } from '@jest/globals';
import { planReview } from '../../src/review/plan-review.js';
import { runReview } from '../../src/review/run-review.js';
import { Sources } from '../../src/review/sources.js';
import { startModelServer } from './model-server.js';
import { cleanEnv } from './temp-dir.js';

const servers = [];

afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/** A GitHub token in the real format, put together here so that no scanner finds one in this file. */
export const FAKE_TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

export const answer = (...findings) => ({ text: JSON.stringify({ summary: 'Checked.', findings }) });
export const blocker = (fields) => ({ severity: 'blocker', title: 'It is wrong', body: 'Because.', ...fields });
export const calls = (...list) => ({ calls: list.map(([name, input]) => ({ name, input })) });
export const UPHELD = { text: JSON.stringify({ refuted: false, reason: 'It holds.' }) };
export const isChallenge = (request) => request.text.includes('# Your task: challenge');
export const isQuestion = (request) => request.text.includes('# Your task: answer a question');
export const lensOf = (request) => /# Your brief: the (\S+) lens/.exec(request.text)?.[1];

/** A loopback model that is closed after the test. */
export async function modelServer(script) {
  const server = await startModelServer(script);
  servers.push(server);
  return server;
}

/** Plans a review of a `TestRepo`'s last commit, in this process. */
export function planOf(repo, { env = {}, ...request }: any = {}) {
  return planReview({
    cwd: repo.dir,
    env: cleanEnv(env),
    target: { kind: 'local', base: 'HEAD~1', head: 'HEAD' },
    models: [],
    requireModel: false,
    signal: new AbortController().signal,
    onProgress() {},
    ...request,
  });
}

export async function sourcesOf(repo, request?) {
  const plan = await planOf(repo, request);
  return new Sources(plan.repo, plan.change, plan.redactor, plan.lookUp);
}

/**
 * Reviews with the structure lens and a scripted model. A list of replies is given in order. `request.challenge` is the
 * challenger's script; by default it upholds every blocker. `request.server` is one to use again, with its own script.
 */
export async function reviewWith(repo, script, { challenge = [UPHELD], server, ...request }: any = {}) {
  const play = (replies, asked) => (Array.isArray(replies) ? (replies[asked.turn] ?? replies.at(-1)) : replies(asked));
  const model = server ?? (await modelServer((asked) => play(isChallenge(asked) ? challenge : script, asked)));
  const seen = model.requests.length;
  const env = { ...model.env.anthropic, ...request.env };
  const report = await runReview(await planOf(repo, { lenses: ['structure'], ...request, env }));
  const all = model.requests.slice(seen);
  const [requests, challenges] = [all.filter((each) => !isChallenge(each)), all.filter(isChallenge)];
  return { report, lens: report.lenses[0], requests, challenges, server: model };
}
