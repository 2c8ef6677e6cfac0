import { resolve } from 'node:path';
import { type TargetOptions, chooseTarget } from '../library/index.js';
import type { Format } from '../report/index.js';
import { aggregateReports, claimedChange, exitCodeOf, readExpected, readReports } from '../review/index.js';
import { UserError } from '../system/index.js';
import type { Invocation } from './command-line.js';
import { prepareReportFolder, printReport } from './write-reports.js';

export interface AggregateFlags extends TargetOptions {
  dirs: string[];
  format: Format;
  out?: string;
}

/** `review-swarm aggregate`. Returns the exit code. */
export async function aggregate(flags: AggregateFlags, invocation: Invocation): Promise<number> {
  const { startDir, env, signal, stdout, stderr } = invocation;
  const out = flags.out === undefined ? null : resolve(startDir, flags.out);
  if (flags.dirs.some((dir) => resolve(startDir, dir) === out)) {
    throw new UserError('--out is a folder that results are read from, and would overwrite them. Name another.');
  }
  if (out !== null) await prepareReportFolder(out);
  const { clone, target } = await chooseTarget(flags, invocation);
  const files = await readReports(flags.dirs, startDir, out);
  const expected = await readExpected({ clone, target, claimed: claimedChange(files), env, signal });
  const report = aggregateReports(files, expected);

  await printReport(report, { format: flags.format, out }, { clone, target, env, signal, stdout, stderr });
  return exitCodeOf(report);
}
