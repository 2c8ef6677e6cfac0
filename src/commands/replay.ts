import { createProgressBar } from '../report/progress-bar.js';
import { renderJson } from '../report/render-json.js';
import { renderReplay } from '../report/render-replay.js';
import { terminalStyle } from '../report/terminal-style.js';
import { type ReplayOptions, runReplay } from '../review/replay.js';
import { exitCodes } from '../review/verdict.js';
import type { Invocation } from './invocation.js';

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
