import {
  type DriveProject,
  lastLogLines,
  listRuns,
  openProject,
  readRunDetails,
  runStatus,
} from '../../drive/index.js';
import { type RunReport, renderJson, renderRun, renderRunPage, renderRuns } from '../../report/index.js';
import { UserError } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { withProgress } from '../progress/run-progress.js';
import { terminalStyle } from '../progress/terminal-style.js';
import type { DriveFlags } from './flags.js';

/** It exits with 0 whatever state the run is in. */
export async function status({ format, run }: DriveFlags & { run?: string }, invocation: Invocation): Promise<number> {
  const { stdout, env } = invocation;
  if (format === 'html' && run === undefined)
    throw new UserError('--format html shows one run. Name it, or write "latest".');
  const style = terminalStyle(stdout, env);
  const text = await withProgress(invocation, async (options) => {
    const project = await openProject(options);
    if (run === undefined) {
      const runs = await listRuns(project);
      return format === 'json' ? renderJson({ version: 1, runs }) : renderRuns(runs, style);
    }
    const report = await runStatus(project, run);
    if (format === 'html') return runPage(project, report);
    return format === 'json' ? renderJson(report) : renderRun(report, style, await lastLogLines(report));
  });
  stdout.write(text);
  return 0;
}

export async function runPage(project: DriveProject, report: RunReport): Promise<string> {
  return renderRunPage(report, await readRunDetails(project, report));
}
