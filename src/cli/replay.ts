import { renderJson, renderReplay } from '../report/index.js';
import { type ReplayOptions, exitCodes, runReplay } from '../review/index.js';
import type { Invocation } from './command-line.js';
import { createProgressBar } from './progress/progress-bar.js';
import { terminalStyle } from './progress/terminal-style.js';

export interface ReplayFlags extends ReplayOptions {
  format: 'text' | 'json';
}

/** `review-swarm replay`. Returns the exit code. */
export async function replay(flags: ReplayFlags, invocation: Invocation): Promise<number> {
  const { env, stdout, stderr } = invocation;
  const bar = createProgressBar(stderr, env);
  const report = await runReplay(flags, invocation, bar.update).finally(bar.stop);
  const style = { ...terminalStyle(stdout, env), root: null };
  stdout.write(flags.format === 'json' ? renderJson(report) : renderReplay(report, style, flags.rule !== undefined));
  return report.totals.errors > 0 ? exitCodes.error : 0;
}
