// `review()`: from a caller's options to a report.
export { type ChosenTarget, type TargetOptions, chooseTarget } from './choose-target.js';
export { lineHistory } from './line-history.js';
export { type GateOptions, type ReviewOptions, ask, dryRun, review } from './review.js';
