// Pure renderers.
export { itemLabel } from './drive/items.js';
export { answerCommand, cancelCommand, dispatchAdvice, expiryNote } from './drive/question-advice.js';
export { type WorkIdentity, identityInBody, identityInMessage } from './drive/work-identity.js';
export { attemptMark, lastAttemptOf } from './drive/attempt-marks.js';
export { childOutcome, describeChild } from './drive/child-runs.js';
export { type PullFacts, renderPull } from './drive/render-pull.js';
export { nameColumns, renderRun, renderRuns, statusMarks } from './drive/render-run.js';
export { DELIVERED_ELSEWHERE, isDeliveredElsewhere } from './drive/delivered-elsewhere.js';
export { reasonBeside } from './drive/repeats.js';
export type {
  ItemReport,
  RunProgress,
  RunQuestion,
  RunReport,
  RunStatus,
  Spent,
  StepReport,
  StepStatus,
} from './drive/run-report.js';
export { type RunSummary, summaryLines } from './drive/run-summary.js';
export { stepSummary } from './drive/step-summary.js';
export { spentFacts, spentInAll } from './drive/spent.js';
export { type Format, formats, renderPage, renderRunPage, reportFiles } from './formats.js';
export { MOST, chooseShown, citedCommits } from './html/review/choose-shown.js';
export { type PageContext, noPageContext } from './html/review/page-context.js';
export {
  type AttemptOutcome,
  type AttemptSpan,
  type ChangedPath,
  type LogEnd,
  MOST_ATTEMPTS,
  type RunDetails,
  type StepDescription,
} from './html/run/run-details.js';
export { folded, joinBlocks } from './markdown/blocks.js';
export type { Linking } from './markdown/links.js';
export { type InlineText, renderInline } from './markdown/render-inline.js';
export { type Reply, renderReply } from './markdown/render-reply.js';
export { renderTranscript } from './markdown/render-transcript.js';
export { renderMarkdown, renderVerdict } from './markdown/render-verdict.js';
export { splitFences } from './markdown/split-fences.js';
export { distinctFindings, duration, findingCounts, isSha, pathAndLine } from './phrases.js';
export { renderJson } from './render-json.js';
export { codeBlock, codeSpan } from './sanitise/code.js';
export { markdownText } from './sanitise/markdown.js';
export { plainLine, plainText, showControls } from './sanitise/plain-text.js';
export { PROOF_ROOMS, proofText, isVerified, testsLine } from './shown-proof.js';
export { type Ink, type TerminalOptions, type TerminalStyle, painter, verdictMarks } from './terminal/paint.js';
export { renderEstimate } from './terminal/render-estimate.js';
export { renderRegrets, renderRegretsEstimate } from './terminal/render-regrets.js';
export { renderReplay } from './terminal/render-replay.js';
export { renderTerminal } from './terminal/render-terminal.js';
export { cutToColumns, hanging } from './terminal/wrap.js';
export { TRIAL_NOTE, dismissedBlockers, verdictInBrief } from './verdict-remarks.js';
