import type { Rule } from './probe.js';

export const failingTest: Rule = {
  rule: 'maintainability/failing-test',
  severity: 'blocker',
  summary: 'With `--prove`: tests pass at the base and fail at the head.',
};

export const untestedChange: Rule = {
  rule: 'maintainability/untested-change',
  severity: 'concern',
  summary: 'With `--prove`: changed behaviour can be undone, and every test still passes.',
};

export const droppedTest: Rule = {
  rule: 'maintainability/dropped-test',
  severity: 'concern',
  summary: 'With `--prove`: a test that the change deletes, skips or loosens fails, in its old form, on the new code.',
};

/** The rules that run a change's tests. They are set in the config like probes, and checked only by a review that proves. */
export const proofRules: readonly Rule[] = [failingTest, untestedChange, droppedTest];

export function isProofRule(name: string): boolean {
  return proofRules.some(({ rule }) => rule === name);
}
