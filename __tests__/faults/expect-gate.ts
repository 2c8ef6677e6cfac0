import { expect } from '@jest/globals';
import { expectEachFault } from './matrix.js';

const PASS = /review-swarm: PASSED|REVIEW_PASSED/;
const STATES = { passed: 'success', failed: 'failure', pending: 'pending' };

const markerOf = (body) => body.split('\n')[0];

/** All that a reader or a later run gets from GitHub, but for what a retry adds to the time and the cost. */
function resultOf({ verdict, states, comments, reactions, inline, reviews }) {
  const shown = comments.map((body) => body.replace(/\d+ (?:model )?requests?\b.*| · (?:\d+m )?[\d.]+s\b/g, ''));
  return { verdict, state: states.at(-1), comments: shown, reactions, inline, reviews };
}

/** A re-run may take its result from the comments, with the words of the run that met the fault. */
function outlineOf({ verdict, states, comments, inline, reviews }) {
  const ends = comments.map((body) => [markerOf(body), body.match(/REVIEW_\w+$|🎯.*/)?.[0]].join());
  const threads = inline.map(({ body, ...rest }) => ({ ...rest, header: markerOf(body) }));
  return { verdict, state: states.at(-1), comments: ends.toSorted(), threads, reviews };
}

function expectNoDuplicate(run, clean, before) {
  const repeats = ({ comments, inline }) => {
    const keys = [
      ...comments.map(markerOf),
      ...inline.flatMap(({ body }) => markerOf(body).match(/"id":"\w+"|swarm-reply.*/g) ?? []),
    ];
    return keys.length - new Set(keys).size;
  };
  expect(repeats(run)).toBeLessThanOrEqual(repeats(before));
  expect(clean.reviews.slice(0, run.reviews.length)).toEqual(run.reviews);
}

function expectNoFalsePass(run, clean, before) {
  expect([clean.verdict, 'error', ...(run.isUnchallenged ? ['failed'] : [])]).toContain(run.verdict);
  expect(run.log).not.toMatch(/failed unexpectedly|Unexpected failure/);
  expect(run.complains || run.verdict !== 'error').toBe(true);

  const passes = ({ comments }) => comments.filter((body) => PASS.test(body));
  const written = passes(run).filter((body) => !before.comments.includes(body));
  expect(passes(clean).map(markerOf)).toEqual(expect.arrayContaining(written.map(markerOf)));
  if (run.verdict !== 'error')
    expect(passes(clean).map(markerOf)).toEqual(expect.arrayContaining(passes(run).map(markerOf)));
  if (clean.verdict === 'passed') return;
  expect(run.states.slice(before.states.length)).not.toContain('success');
  expect(run.log).not.toContain('review-swarm: PASSED');
}

/** Whatever GitHub would still take, the run has used to take a pass down. */
function expectNoStalePass(run, clean, { name, lasts, server }) {
  if (run.verdict !== 'error') return expect(run.states.at(-1)).toBe(STATES[run.verdict]);
  const isDown = (route) => server === 'github' && lasts !== 'spell' && (lasts === 'outage' || route.test(name));
  // A fork's run ends by saying `pending`, which may have arrived though no reply did.
  const isWaiting = clean.verdict === 'pending' && /^POST .*statuses/.test(name) && run.states.at(-1) === 'pending';
  if (!isWaiting && !isDown(/^POST .*statuses/)) expect(run.states.at(-1)).toBe('error');
  const verdict = run.comments.find((body) => body.startsWith('<!-- review-swarm -->')) ?? '';
  if (!isDown(/GET .*issues\/7\/comments|\/user|viewer| review-swarm$/)) expect(verdict).not.toMatch(PASS);
}

/**
 * Runs the gate cleanly, to `verdict`, and then again from the same start with each fault. Resolves to the clean run.
 * `mayNotStart` is for a run that must ask GitHub what to review: if it is not told, it writes nothing.
 */
export async function expectGateToHold(gate, verdict, { mayNotStart = false, ...choice }: any = {}) {
  const restore = gate.save();
  const before = gate.posts();
  const clean = await gate.run();
  expect(clean).toMatchObject({ verdict, log: expect.not.stringContaining('::warning::') });
  expect(clean.states.at(-1)).toBe(STATES[verdict]);

  const followed = new Set();
  const check = async (injector, fault) => {
    restore();
    const run = await gate.run(injector);
    if (fault.lasts === 'once') return expect(resultOf(run)).toEqual(resultOf(clean));
    // A blocker stands if its challenger cannot be reached. A later run has no cause to challenge it again.
    const isUnchallenged = fault.name.startsWith('challenge') && run.verdict === 'failed' && verdict === 'passed';
    expectNoFalsePass({ ...run, isUnchallenged }, clean, before);
    if (fault.server === 'model' && fault.lasts !== 'spell') expect(run.verdict).not.toBe('passed');
    const hasWritten = run.states.length > before.states.length;
    if (hasWritten || !mayNotStart) expectNoStalePass(run, clean, fault);
    expectNoDuplicate(run, clean, before);
    // What a failed run leaves behind must not mislead the next.
    const left = JSON.stringify([outlineOf(run), run.comments.map((body) => body.split('\n')[1])]);
    if (isUnchallenged || followed.has(left)) return;
    followed.add(left);
    expect(outlineOf(await gate.run())).toEqual(outlineOf(clean));
  };
  await expectEachFault(clean.calls, check, choice);
  expect(gate.model.refused).toEqual([]);
  return clean;
}
