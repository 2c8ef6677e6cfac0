// A review, from its plan to its verdict.
export { aggregateReports } from './aggregate/aggregate-reports.js';
export { readExpected } from './aggregate/read-expected.js';
export { claimedChange, readReports } from './aggregate/read-reports.js';
export { type Answer, answerQuestion } from './ask/answer-question.js';
export type { Question } from './ask/question-task.js';
export { type Conversation, type Remark, allowedDismissals } from './conversation.js';
export { mayLeaveOutLenses } from './choose-lenses.js';
export { chooseRuleFiles } from './dossier/find-rule-files.js';
export { type Estimate, estimateReview } from './estimate.js';
export { findingSchema } from './finding-schema.js';
export { mostSevereFirst } from './lens/finish-findings.js';
export { priceOf } from './lens/run-lens.js';
export { decodeMemory, encodeMemory } from './memory/encode-memory.js';
export type { FailedCheck } from './dossier/failed-checks.js';
export {
  CHECKS,
  type Checked,
  type Checks,
  type Dismissal,
  type LensMemory,
  type Memory,
  type Remembered,
  type Reuse,
} from './memory/memory.js';
export { type ReviewRequest, notARepository, planReview } from './plan-review.js';
export { type LineBreak, applyBreak, findFileBreaks } from './proof/edits/break-files.js';
export type { Plan } from './plan.js';
export type { ListedRegret, RegretsEstimate, RegretsReport, ReviewedRegret } from './regrets/regrets-report.js';
export { type RegretsOptions, estimateRegrets, openRegrets, reviewRegrets } from './regrets/replay-regrets.js';
export { type ReplayOptions, type ReplayReport, type ReplayedChange, runReplay } from './replay.js';
export {
  type FindingBrief,
  type LensResult,
  type LensVerdict,
  type Progress,
  REPORT_VERSION,
  type Report,
  type ReportedChange,
  type ReportedFile,
  type SwarmVerdict,
  type TestSummary,
} from './report.js';
export { runReview } from './run-review.js';
export { type Discussion, type LookUpDiscussion, Sources } from './sources.js';
export { concluded, exitCodeOf, exitCodes, lensVerdict, settleFinding, verdictLine } from './verdict.js';
export { isWaivedBy } from './waivers.js';
