import { randomUUID } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { error, info, notice, setFailed, setOutput, summary, warning } from '@actions/core';
import { findClone } from '../../git/find-clone.js';
import type { Target } from '../../git/target.js';
import { unfinishedReport } from '../../publish/comments/unfinished-report.js';
import { renderMarkdown } from '../../report/render-markdown.js';
import { renderTerminal } from '../../report/render-terminal.js';
import { plainText } from '../../report/sanitise/plain-text.js';
import type { Report, SwarmVerdict } from '../../review/report.js';
import type { Environment } from '../../system/environment.js';
import { writeReports } from '../write-reports.js';
import { chooseAnnotations } from './choose-annotations.js';
import type { ActionJob } from './read-event.js';

export const OUTPUTS = ['verdict', 'report', 'status', 'run', 'pull-request'] as const;

/** A runner drops a summary over 1 MiB whole. The rest is room for `showFailure`. */
const SUMMARY_BYTES = 1_000_000;
const FAILURE_BYTES = 40_000;

export const output = (name: (typeof OUTPUTS)[number], value: string): void => setOutput(name, value);

/** The log, annotations, job summary and files. None of them takes a permission. */
export async function showReport(report: Report, blobUrl: string, target: Target, job: ActionJob): Promise<void> {
  const { cwd, env, signal } = job;
  const resume = randomUUID();
  // The report quotes the change, and the runner obeys what it reads in the log.
  info(`::stop-commands::${resume}`);
  info(renderTerminal(report, { color: false, links: false, width: 120, root: null }).trimEnd());
  info(`::${resume}::`);
  for (const { level, message, properties } of chooseAnnotations(report)) {
    ({ error, warning, notice })[level](message, properties);
  }
  await addToSummary(renderMarkdown(report, { maxBytes: SUMMARY_BYTES, blobUrl }), env);
  const folder = await mkdtemp(join(env.RUNNER_TEMP || tmpdir(), 'review-swarm-'));
  const clone = await findClone(env.GITHUB_WORKSPACE || cwd, env, signal);
  await writeReports(report, folder, { clone, target, env, signal });
  output('report', join(folder, 'report.json'));
}

export function conclude(verdict: SwarmVerdict, reason: string): void {
  output('verdict', verdict);
  if (verdict !== 'passed') setFailed(reason);
}

/** The job belongs to the default branch, and has done its work. It is the status that holds the pull request. */
export function concludeWaiting(): void {
  output('verdict', 'pending');
  notice('Only the probes have run. The status stays pending until a maintainer comments `/review-swarm review`.');
}

/** `cause` must be redacted already. */
export async function showFailure(cause: string, env: Environment): Promise<void> {
  conclude('error', plainText(cause));
  await addToSummary(`\n${renderMarkdown(unfinishedReport(null, cause), { maxBytes: FAILURE_BYTES })}`, env);
}

export async function addToSummary(markdown: string, env: Environment): Promise<void> {
  if (env.GITHUB_STEP_SUMMARY) await summary.addRaw(markdown).write();
}
