import { readFile } from 'node:fs/promises';
import { findRun, refreshRun } from '../../drive/people/find-run.js';
import { isOnRemote } from '../../drive/people/run-ref.js';
import { isLocked } from '../../drive/run/lock.js';
import { renderRun, renderRuns } from '../../report/drive/render-run.js';
import type { RunReport } from '../../report/drive/run-report.js';
import { renderJson } from '../../report/render-json.js';
import { terminalStyle } from '../../report/terminal-style.js';
import { UserError, messageOf } from '../../system/errors.js';
import { clip } from '../../system/words.js';
import type { Invocation } from '../invocation.js';
import { type DriveFlags, withProject } from './with-project.js';

const LOG_LINES = 8;

/** It exits with 0 whatever state the run is in. */
export async function status(flags: DriveFlags & { run?: string }, invocation: Invocation): Promise<number> {
  const { stdout, env } = invocation;
  if (flags.format === 'html' && flags.run === undefined) {
    throw new UserError('--format html shows one run. Name it, or write "latest".');
  }
  const style = terminalStyle(stdout, env);
  const text = await withProject(invocation, async (project) => {
    const { runs, onProgress, onWarning } = project;
    if (flags.run !== undefined) {
      const id = await findRun(project, flags.run);
      if (isOnRemote(project, id) && !(await isLocked(runs.dirOf(id))))
        await refreshRun(project, id).catch((error: unknown) => onWarning(`This may be stale: ${messageOf(error)}`));
      const report = await runs.report(id);
      if (flags.format === 'html') return (await import('./run-page.js')).runPage(report, runs);
      return flags.format === 'json' ? renderJson(report) : renderRun(report, style, await logEnds(report));
    }
    const all: RunReport[] = [];
    for (const id of await runs.ids()) {
      await runs.report(id).then(
        (report) => all.push(report),
        (error: unknown) => onProgress({ kind: 'notice', text: messageOf(error) }),
      );
    }
    return flags.format === 'json' ? renderJson({ version: 1, runs: all }) : renderRuns(all, style);
  });
  stdout.write(text);
  return 0;
}

async function logEnds({ steps }: RunReport): Promise<Map<string, string>> {
  const ends = new Map<string, string>();
  for (const { name, log } of steps) {
    if (log === null) continue;
    const lines = (await readFile(log, 'utf8')).trimEnd().split('\n').slice(-LOG_LINES);
    ends.set(name, lines.map((line) => clip(line, 300)).join('\n'));
  }
  return ends;
}
