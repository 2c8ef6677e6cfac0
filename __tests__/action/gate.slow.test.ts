import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from '@jest/globals';
import { TOKENS } from '../support/github-server.js';
import { KEYS, startModelServer } from '../support/model-server.js';
import { runActionBundle } from '../support/run-bundle.js';
import { BLOCKED, CLEAN, openPull } from './workflow-run.js';

const NO_FINDINGS = { text: '{"summary":"Nothing to raise.","findings":[]}' };
const servers = [];

afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/** The options of a run whose model follows `script`, with the key given as an input. */
async function withModel(script, inputs = {}) {
  const server = await startModelServer(script);
  servers.push(server);
  const { ANTHROPIC_BASE_URL, OPENAI_BASE_URL } = { ...server.env.anthropic, ...server.env.openai };
  const env = { ANTHROPIC_BASE_URL, OPENAI_BASE_URL };
  return { server, env, inputs: { model: '', 'anthropic-api-key': KEYS.anthropic, ...inputs } };
}

describe('keys', () => {
  test('come from inputs or the environment, are masked, and are posted nowhere', async () => {
    const { pull, bodies, action } = await openPull();
    pull.body = 'Carts are kept in memory.';
    const model = 'anthropic\nhistory=openai, structure=none';
    const { server, env, inputs } = await withModel(() => NO_FINDINGS, { model });
    const result = await action({ inputs, env: { ...env, OPENAI_API_KEY: KEYS.openai }, via: runActionBundle });
    expect(result.outputs.verdict).toBe('passed');
    expect(server.requests.map(({ protocol }) => protocol).sort()).toEqual(['anthropic', 'anthropic', 'openai']);
    expect(JSON.stringify(server.requests[0].raw)).toContain(pull.body);
    const secrets = [TOKENS.actions, KEYS.anthropic, KEYS.openai];
    expect(result.commands('add-mask')).toEqual(secrets.map((secret) => `::add-mask::${secret}`));
    for (const secret of secrets) expect(result.summary + bodies().join()).not.toContain(secret);
  });

  test('that are lost turn an earlier pass into an error', async () => {
    const { github, head, bodies, action } = await openPull();
    await action();
    const result = await action({ inputs: { model: '' } });
    expect(result).toMatchObject({ code: 1, outputs: { verdict: 'error' } });
    expect(github.statesOf(head)).toEqual(['pending', 'success', 'pending', 'error']);
    expect(bodies().join()).not.toContain('PASSED');
    expect(bodies()[3]).toContain('No API key is set');
  });

  test('that an error repeats are redacted before it is posted', async () => {
    const { github, bodies, action } = await openPull();
    const result = await action({ inputs: { model: KEYS.anthropic, 'anthropic-api-key': KEYS.anthropic } });
    expect(bodies()[0]).toContain('Unknown model provider');
    expect(JSON.stringify([github.writes, result.summary, result.commands('error')])).not.toContain(KEYS.anthropic);
  });
});

describe('a run that is stopped', () => {
  test.each([
    ['SIGINT', 'error', 'cancelled'],
    ['SIGKILL', 'pending', 'reviewing'],
  ] as const)('by %s leaves %s, and no earlier pass', async (signal, state, word) => {
    const { github, push, bodies, action } = await openPull();
    await action();
    const next = push({ 'cart.ts': 'export const cart = new Map();\n' });
    let stop = () => {
      stop = () => false;
      return running.child.kill(signal);
    };
    const running = action({ ...(await withModel(() => (stop(), { delay: Infinity }))), via: runActionBundle });
    expect((await running).code).not.toBe(0);
    expect(github.statesOf(next).at(-1)).toBe(state);
    expect(bodies()).toEqual(Array(4).fill(expect.stringContaining(word)));
    expect(bodies().join()).not.toContain('PASSED');
  });

  test('by a failed fetch leaves no earlier pass', async () => {
    const { repo, github, head, bodies, action } = await openPull();
    await action();
    github.before('PATCH /comments', () => rmSync(join(repo.dir, '.git/refs/heads/main')));
    expect((await action()).outputs.verdict).toBe('error');
    expect(github.statesOf(head)).toEqual(['pending', 'success', 'error']);
    expect(bodies().join()).not.toContain('PASSED');
  });

  test('before it can read the pull request still says error', async () => {
    const { github, head, action } = await openPull();
    github.fault('GET /pulls/7', 'hour-limit', Infinity);
    expect((await action()).code).toBe(1);
    expect(github.statesOf(head)).toEqual(['error']);
  });
});

describe('posting', () => {
  test.each([
    [CLEAN, 0, 'PASSED'],
    [BLOCKED, 1, 'FAILED'],
  ])('with a read-only token warns once, and the job still gates (%#)', async (files, code, word) => {
    const { github, action } = await openPull(files);
    const result = await action({ inputs: { 'github-token': TOKENS.readOnly } });
    expect(result.code).toBe(code);
    expect(result.commands('warning')).toEqual([expect.stringMatching(/statuses: write.*pull-requests: write/)]);
    expect(result.summary).toContain(`review-swarm: ${word}`);
    expect(result.commands('error title')).toHaveLength(code);
    expect([...github.comments, ...github.statuses]).toEqual([]);
  });

  test('that fails otherwise is an error, and the summary keeps the review', async () => {
    const { github, head, action } = await openPull();
    github.fault('POST /comments', 'locked', Infinity);
    const result = await action();
    expect(result).toMatchObject({ code: 1, outputs: { verdict: 'error', report: expect.any(String) } });
    expect(result.commands('error')).toEqual([expect.stringMatching(/not posted.*locked/)]);
    expect(result.summary).toContain('history lens');
    expect(github.statesOf(head)).toEqual(['pending', 'error']);
  });
});

describe('lenses', () => {
  test('some of them write only their own comments, even on an error', async () => {
    const { github, bodies, action } = await openPull(BLOCKED);
    expect((await action({ inputs: { lenses: 'history' } })).code).toBe(0);
    expect((await action({ inputs: { lenses: 'histroy' } })).code).toBe(1);
    expect(bodies()).toEqual([expect.stringMatching(/^<!-- swarm-lens: history -->[^]*REVIEW_PASSED$/)]);
    expect(github.statuses).toEqual([]);
  });

  test('all of them, by name, are the gate', async () => {
    const { github, head, bodies, action } = await openPull(BLOCKED);
    await action({ inputs: { lenses: 'history, structure\nmaintainability' } });
    expect(bodies()).toHaveLength(4);
    expect(github.statesOf(head)).toEqual(['pending', 'failure']);
  });
});
