import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { decide } from '../../../src/drive/run/schedule.js';
import { applyEntry, initialState } from '../../../src/drive/run/state.js';

const graphs = fc
  .array(
    fc.record({
      parents: fc.array(fc.nat()),
      outcome: fc.constantFrom('completed', 'completed', 'completed', 'failed', 'parked'),
    }),
    { minLength: 1, maxLength: 12 },
  )
  .map((nodes) =>
    nodes.map(({ parents, outcome }, i) => ({
      name: `s${i}`,
      outcome,
      dependsOn: i === 0 ? [] : [...new Set(parents.slice(0, 3).map((n) => `s${n % i}`))],
    })),
  );
const rulesOf = fc.record({ maxConcurrency: fc.integer({ min: 1, max: 4 }), continueOnFailure: fc.boolean() });

test('in any graph, order of finishing and pattern of kills, the rules hold and the run ends', () => {
  const property = fc.property(graphs, rulesOf, fc.array(fc.nat(), { maxLength: 40 }), (steps, rules, dice) => {
    let state = initialState({ type: 'started', version: 1, workflow: '', base: '', isolation: '', steps, at: 0 });
    const record = (entry) =>
      (state = applyEntry(state, { at: 0, start: '', work: '', result: '', output: '', reason: '', ...entry }));
    const having = (status) => [...state.steps.values()].filter((step) => step.status === status);
    const running = new Set<string>();
    let next;
    for (;;) {
      next = decide(rules, state, running);
      if (next.end) break;
      if (next.skip) record({ type: 'step-skipped', step: next.skip });
      for (const name of next.start ?? []) {
        expect(
          state.steps
            .get(name)
            .dependsOn.map((other) => state.steps.get(other).status)
            .filter((status) => status !== 'completed'),
        ).toEqual([]);
        expect(rules.continueOnFailure || having('failed').length === 0).toBe(true);
        record({ type: 'attempt-started', step: name });
        running.add(name);
      }
      if (next.skip) continue;
      expect(running.size).toBeGreaterThan(0);
      expect(running.size).toBeLessThanOrEqual(rules.maxConcurrency);
      const roll = dice.pop() ?? 1;
      if (roll % 5 === 0) {
        running.clear();
        record({ type: 'resumed' });
        continue;
      }
      const name = [...running][roll % running.size];
      expect(state.steps.get(name).attempts).toBe(1);
      record({ type: `step-${steps.find((step) => step.name === name).outcome}`, step: name });
      running.delete(name);
    }
    const worst = having('failed').length > 0 ? 'failed' : 'completed';
    const parks = having('parked').length > 0 && (rules.continueOnFailure || worst === 'completed');
    expect([next.end, running.size]).toEqual([parks ? 'parked' : worst, 0]);
    expect(parks || having('pending').length === 0).toBe(true);
    expect(next.end !== 'completed' || having('completed').length === steps.length).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
