// The command line: flags, progress and exit codes.
export type { Invocation } from './command-line.js';
export { createProgressView } from './progress/review-progress.js';
export { withProgress } from './progress/run-progress.js';
export { writeReports } from './write-reports.js';
