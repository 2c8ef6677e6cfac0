import { connect } from '../../src/github/connect.js';
import { readPull } from '../../src/github/pulls.js';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { createRepo } from '../support/repo.js';

/** Pull request 7 on the loopback GitHub, and the destination of a run that starts now. */
export async function pullOnGitHub() {
  const repo = createRepo();
  const push = (text) => repo.pull(7, 'Add a cart', { 'cart.ts': text });
  const head = push('one');
  const server = await startGitHub({ repo });
  server.addPull(7);
  const warnings = [];
  const destination = async ({ token = TOKENS.actions, ...rest }: any = {}) => {
    const signal = new AbortController().signal;
    const github = await connect({ repo: { owner: 'acme', name: 'shop' }, token, env: server.env, signal });
    const onWarning = (text) => warnings.push(text);
    return { github, target: await readPull(github, 7), context: 'review-swarm', onWarning, ...rest };
  };
  return { server, head, push, warnings, destination };
}
