import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { applyEntry } from '../../src/drive/journal/apply-entry.js';
import { initialState } from '../../src/drive/journal/state.js';
import { decide } from '../../src/drive/runner/schedule.js';
import { seeded } from '../support/seeded.js';

const node = fc.record({
  parents: fc.array(fc.nat(), { maxLength: 3 }),
  place: fc.nat(),
  alone: fc.constantFrom(false, false, true),
  /** What befalls it before its outcome: a failed attempt, a park that is answered, or a rejection of earlier work. */
  detours: fc.array(fc.constantFrom('retry', 'park', 'reject'), { maxLength: 2 }),
  fails: fc.constantFrom(false, false, false, false, false, true),
});
/** A step can be listed before those that it depends on. */
const graphs = fc.array(node, { minLength: 1, maxLength: 10 }).map((nodes) =>
  nodes
    .map((each, i) => ({
      ...each,
      name: `s${i}`,
      dependsOn: i === 0 ? [] : [...new Set(each.parents.map((n) => `s${n % i}`))],
    }))
    .toSorted((a, b) => a.place - b.place),
);
const rulesOf = fc.record({ maxConcurrency: fc.integer({ min: 1, max: 4 }), continueOnFailure: fc.boolean() });

/** Plays a run to its end. It keeps its own record of which results are fresh, apart from the product's state. */
function play(steps, rules, dice) {
  const listed = steps.map(({ name, dependsOn }) => ({ name, dependsOn }));
  let state = initialState({
    type: 'started',
    version: 1,
    workflow: '',
    base: '',
    isolation: '',
    steps: listed,
    at: 0,
  });
  const blank = { at: 0, start: '', work: '', result: '', output: '', reason: '', feedback: '', by: '', answer: '' };
  const record = (type, step?, more = {}) => (state = applyEntry(state, { ...blank, type, step, ...more }));
  const byName = new Map<string, any>(steps.map((step) => [step.name, { ...step, detours: [...step.detours] }]));
  const [running, done, parked, rejected] = [new Set<string>(), new Set(), new Set(), new Set<string>()];
  const [begun, open] = [[], new Set()];
  let isHalted = false;
  const undo = (name) => {
    done.delete(name);
    parked.delete(name);
    open.delete(name);
    for (const later of steps) if (later.dependsOn.includes(name)) undo(later.name);
  };

  function start(name) {
    expect(byName.get(name).dependsOn.filter((other) => !done.has(other))).toEqual([]);
    expect([done.has(name), running.has(name), parked.size, rejected.size]).toEqual([false, false, 0, 0]);
    expect(isHalted).toBe(false);
    record('attempt-started', name);
    // An attempt that a kill cut short is begun again under its own number, unless what it built on was sent back.
    if (!open.has(name)) begun.push(name);
    open.add(name);
    expect(state.steps.get(name).attempts).toBe(begun.filter((each) => each === name).length);
    running.add(name);
    expect(running.size).toBeLessThanOrEqual(
      [...running].some((each) => rules.alone.has(each)) ? 1 : rules.maxConcurrency,
    );
  }

  function finish(name) {
    const { detours, dependsOn, fails } = byName.get(name);
    const detour = detours.pop();
    running.delete(name);
    open.delete(name);
    if (detour === 'retry') return record('attempt-failed', name);
    if (detour === 'park') return parked.add(name) && record('step-parked', name);
    if (detour === 'reject' && dependsOn.length > 0) {
      rejected.add(dependsOn[0]);
      return record('step-rejected', name, { backTo: dependsOn[0], counts: true });
    }
    if (fails) isHalted = !rules.continueOnFailure;
    else done.add(name);
    return record(fails ? 'step-failed' : 'step-completed', name);
  }

  function answer() {
    expect([parked.size > 0, isHalted]).toEqual([true, false]);
    for (const name of parked) record('answered', name);
    parked.clear();
    record('resumed');
  }

  function rewind() {
    record('rewound');
    rejected.forEach(undo);
    rejected.clear();
  }

  /** Starts these, and then one that is running finishes, or the runner is killed. */
  function work(names) {
    names.forEach(start);
    expect(running.size).toBeGreaterThan(0);
    const roll = dice.pop() ?? 1;
    if (roll % 7 !== 0) return finish([...running][roll % running.size]);
    running.clear();
    return record('resumed');
  }

  for (let moves = 0; moves < 5000; moves++) {
    const next: any = decide(rules, state, running);
    expect(next.end || next.rewind ? [...running] : []).toEqual([]);
    if (next.end === 'parked') answer();
    else if (next.end) return { end: next.end, done, state };
    else if (next.skip) record('step-skipped', next.skip);
    else if (next.rewind) rewind();
    else work(next.start);
  }
  throw new Error('The run does not end.');
}

test('through retries, parks, rejections and kills, a step starts only on fresh results, and the graph decides the end', () => {
  const property = fc.property(
    graphs,
    rulesOf,
    fc.array(fc.nat(), { maxLength: 60, size: 'max' }),
    (steps, rules, dice) => {
      const alone = new Set(steps.filter((step) => step.alone).map(({ name }) => name));
      const { end, done, state } = play(steps, { ...rules, alone }, dice);
      const canComplete = ({ fails, dependsOn }) =>
        !fails && steps.filter(({ name }) => dependsOn.includes(name)).every(canComplete);
      const possible = steps.filter(canComplete).map(({ name }) => name);
      const having = (...statuses) =>
        new Set([...state.steps.values()].filter(({ status }) => statuses.includes(status)).map(({ name }) => name));
      expect(end).toBe(possible.length === steps.length ? 'completed' : 'failed');
      expect([having('completed'), having('pending', 'running')]).toEqual([done, new Set()]);
      // After a failure, rejected work is not redone.
      const rejects = steps.some(({ detours }) => detours.includes('reject'));
      const mustDoAll = end === 'completed' || (rules.continueOnFailure && !rejects);
      expect(new Set(possible.filter((name) => mustDoAll || done.has(name)))).toEqual(done);
    },
  );
  fc.assert(property, seeded(300));
});
