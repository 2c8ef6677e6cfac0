import { expect, test } from '@jest/globals';
import { startGitHub } from '../support/github-server.js';
import { lens } from '../support/in-process.js';
import { createRepo } from '../support/repo.js';
import { UPHELD, answer, blocker, calls, isChallenge, lensOf, modelServer } from '../support/review.js';

const RUNS = [60, 61, 62, 63];
const FAILURE = 'kerneld: binary not found';
const PROMPT = 'steps:\n  - name: build\n    task: >\n      Implement the work package.\n';
const PROSE = `      Build the kernel first. The missing
      kernel binary stalled runs #60
      to #63, and must not stall this one.
`;

/** Knows nothing but what the tools tell it. */
function historian(request) {
  if (isChallenge(request)) return UPHELD;
  if (lensOf(request) !== 'history') return answer();
  if (request.turn === 0) return calls(...RUNS.map((number) => ['lookup', { number }]));
  if (request.turn === 1) {
    const closed = request.toolResults.flatMap(
      ({ output }) => /(#\d+) is a pull request.*closed/.exec(output)?.[1] ?? [],
    );
    return calls(...closed.map((ref) => ['read', { path: 'ops/NEEDS_HUMAN.md', ref }]));
  }
  const evidence = request.toolResults
    .map(({ output }, i) => ({ ref: `#${RUNS[i]}`, path: 'ops/NEEDS_HUMAN.md', quote: /1 \| (.*)/.exec(output)[1] }))
    .filter(({ quote }) => !quote.includes(FAILURE));
  const quote = 'The missing kernel binary stalled runs #60 to #63';
  return evidence.length === 0 ? answer() : answer(blocker({ path: 'workflows/drive.yaml', line: 1, quote, evidence }));
}

async function review(stalledOn, provider) {
  const repo = createRepo({ 'workflows/drive.yaml': PROMPT });
  const github = await startGitHub({ repo });
  for (const number of RUNS) {
    repo.pull(number, `Drive run ${number}`, { 'ops/NEEDS_HUMAN.md': `${stalledOn(number)}\n` });
    github.addPull(number, { state: 'closed' });
  }
  repo.pull(68, 'Tell the builder to build the kernel', { 'workflows/drive.yaml': PROMPT + PROSE });
  github.addPull(68);
  const model = await modelServer(historian);
  const args = ['--pr', '68', '--repo', 'acme/shop', '--model', provider];
  const result = await lens(repo.clone(), args, { ...github.env, ...model.env[provider.split(':')[0]] });
  expect(model.refused).toEqual([]);
  return result;
}

test.each(['anthropic', 'openai', 'compatible:local'])(
  'with %s, wrapped prose that blames four runs on what only one shows is blocked',
  async (provider) => {
    const { code, report } = await review((run) => (run === 63 ? FAILURE : `Run ${run} has no work package`), provider);
    expect(report.line).toBe('🎯 review-swarm: FAILED (M:pass H:fail S:pass)');
    expect(code).toBe(1);
    const [finding] = report.lenses[1].findings;
    expect(finding).toMatchObject({ rule: 'history/model', severity: 'blocker', line: 5, endLine: 7 });
    expect(finding.evidence.map(({ ref }) => ref)).toEqual(['#60', '#61', '#62']);
  },
);

test('the same prose passes when all four branches bear it out', async () => {
  const { report } = await review(() => FAILURE, 'anthropic');
  expect(report.line).toBe('🎯 review-swarm: PASSED (M:pass H:pass S:pass)');
});
