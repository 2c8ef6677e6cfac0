import { type DriveProject, openProject } from '../../drive/project/project.js';
import { lastLogLines, listRuns, readRunDetails, runStatus } from '../../drive/status.js';
import { renderRun, renderRuns } from '../../report/drive/render-run.js';
import type { RunReport } from '../../report/drive/run-report.js';
import { renderRunPage } from '../../report/formats.js';
import { renderJson } from '../../report/render-json.js';
import { terminalStyle } from '../../report/terminal-style.js';
import { UserError } from '../../system/errors.js';
import type { Invocation } from '../invocation.js';
import type { DriveFlags } from './flags.js';
import { withProgress } from './run-view.js';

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
