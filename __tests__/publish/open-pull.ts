import { connect } from '../../src/github/connect.js';
import { readPull } from '../../src/github/pulls.js';
import { postInline } from '../../src/publish/inline/post-inline.js';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { createRepo, linesOf } from '../support/repo.js';
import { aFinding, aLens, aReport } from '../support/sample-report.js';

export const BOT = 'github-actions[bot]';
/** A workflow's token with `contents: write`. */
export const RESOLVER = 'test-resolver-token';

const BEFORE = linesOf(60);
/** Its hunks are the head's lines 7 to 13, and 37 to 43. */
export const CHANGED = { 'cart.ts': BEFORE.replace('compute(9)', 'guess(9)').replace('compute(39)', 'guess(39)') };

export const at = (line, over = {}) => aFinding({ id: `id${line}`, path: 'cart.ts', line, endLine: line, ...over });
export const history = (findings, over = {}) => aLens({ findings, ...over });
export const security = (findings, over = {}) => aLens({ name: 'security', findings, ...over });

export async function openPull(files: object = CHANGED) {
  const repo = createRepo({ 'cart.ts': BEFORE, 'old.ts': linesOf(20, 'old') });
  const push = (next: object = CHANGED) => repo.pull(7, 'Guess', next);
  const head = push(files);
  const permissions = { 'pull-requests': 'write', contents: 'write' };
  const server = await startGitHub({ repo, tokens: { [RESOLVER]: { login: BOT, permissions } } });
  const pull = server.addPull(7);
  const warnings = [];
  const reach = (token = TOKENS.actions) =>
    connect({ repo: { owner: 'acme', name: 'shop' }, token, env: server.env, signal: new AbortController().signal });
  const post = async (lenses, { token = RESOLVER, local = false, headSha }: any = {}) => {
    const github = await reach(token);
    const now = await readPull(github, 7);
    const target = { ...now, headSha: headSha ?? now.headSha };
    const report = aReport({ lenses, change: { head: target.headSha } });
    await postInline(github, { target, report, local, onWarning: (text) => warnings.push(text) });
  };
  return { server, pull, head, push, post, reach, warnings, comments: server.reviewComments };
}
