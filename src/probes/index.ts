// The rules that need no model.
export { allProbes, allRules } from './all-probes.js';
export {
  type Challenge,
  type Evidence,
  type Finding,
  type FindingLink,
  type Proof,
  type Severity,
  type Side,
  challengeOutcomes,
  proofStatuses,
  severities,
} from './finding.js';
export { type Leads, readLeads } from './history/leads.js';
export type { LineCommit, LineHistory } from './history/line-history/line-history.js';
export { readLineHistory } from './history/line-history/read-line-history.js';
export { reasonOf } from './history/parse-revert.js';
export type { Declared, Hit, Probe, ProbeContext, Rule } from './probe.js';
export { droppedTest, failingTest, isProofRule, proofRules, untestedChange } from './proof-rules.js';
export { type ChangedTest, changedTests } from './maintainability/weakened-test/changed-tests.js';
export { saysGivenUp } from './maintainability/stated-intent.js';
export { keepToScopes, severityOf, showName, showPlace } from './hits.js';
export { patternProblem } from './team/check-pattern.js';
export { type Pattern, lensOfRule, patternProbe, teamRule } from './team/pattern.js';
export { isHandWritten } from './own-code.js';
export { isFix } from './history/commit-kinds.js';
export { parseRevert } from './history/parse-revert.js';
export { IMPORT, codeLine, isOwnVersion, isSignificantPath } from './history/significant-lines.js';
