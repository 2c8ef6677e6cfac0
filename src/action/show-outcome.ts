import { randomUUID } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AnnotationProperties, error, info, notice, setFailed, setOutput, summary, warning } from '@actions/core';
import { writeReports } from '../cli/index.js';
import { type Target, findClone } from '../git/index.js';
import { type Finding, type Severity, severities } from '../probes/index.js';
import { unfinishedReport } from '../publish/index.js';
import {
  PROOF_ROOMS,
  TRIAL_NOTE,
  distinctFindings,
  plainLine,
  plainText,
  proofText,
  renderMarkdown,
  renderTerminal,
} from '../report/index.js';
import { type Report, exitCodeOf } from '../review/index.js';
import { type Environment, clip } from '../system/index.js';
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

/** `line` says why the step fails. */
export function conclude(report: Pick<Report, 'verdict' | 'enforced' | 'line'>): void {
  output('verdict', report.verdict);
  if (exitCodeOf(report) !== 0) setFailed(report.line);
  else if (report.verdict === 'failed') warning(`${report.line}\n${TRIAL_NOTE}`);
}

/** The job belongs to the default branch, and has done its work. It is the status that holds the pull request. */
export function concludeWaiting(): void {
  output('verdict', 'pending');
  notice('Only the probes have run. The status stays pending until a maintainer comments `/review-swarm review`.');
}

/** `cause` must be redacted already. */
export async function showFailure(cause: string, env: Environment): Promise<void> {
  conclude({ verdict: 'error', line: plainText(cause) });
  await addToSummary(`\n${renderMarkdown(unfinishedReport(null, cause), { maxBytes: FAILURE_BYTES })}`, env);
}

export async function addToSummary(markdown: string, env: Environment): Promise<void> {
  if (env.GITHUB_STEP_SUMMARY) await summary.addRaw(markdown).write();
}

interface Annotation {
  level: 'error' | 'warning' | 'notice';
  message: string;
  properties: AnnotationProperties;
}

/** A runner keeps ten of each level. The verdict needs one error, and the run's own warnings need room. */
const LEVELS: Record<Severity, { level: Annotation['level']; most: number }> = {
  blocker: { level: 'error', most: 9 },
  concern: { level: 'warning', most: 8 },
  note: { level: 'notice', most: 10 },
};

/** Blockers first. GitHub draws an error as a red cross, so in a trial a blocker is a warning that says what it is. */
export function chooseAnnotations(report: Report): Annotation[] {
  const findings = severities.flatMap((each) =>
    distinctFindings(report.lenses).filter(({ severity }) => severity === each),
  );
  const shownAs = ({ severity }: Finding): Severity =>
    severity === 'blocker' && report.enforced === false ? 'concern' : severity;
  return severities.flatMap((severity) => {
    const { level, most } = LEVELS[severity];
    const chosen = findings.filter((finding) => shownAs(finding) === severity).slice(0, most);
    return chosen.map((finding) => {
      const title = `${finding.severity === severity ? '' : 'Would block · '}${finding.rule}: ${finding.title}`;
      return {
        level,
        message: messageOf(finding),
        properties: { title: clip(plainLine(title), 255), ...placeOf(finding) },
      };
    });
  });
}

const LONGEST_MESSAGE = 4000;

/** With as much of its proof as fits whole. */
function messageOf(finding: Finding): string {
  const body = finding.body.trim() || finding.title;
  const versions = Object.values(PROOF_ROOMS).map((room) =>
    plainText(`${body}\n\n${proofText(finding, room)}`.trimEnd()),
  );
  return versions.find(({ length }) => length <= LONGEST_MESSAGE) ?? clip(plainText(body), LONGEST_MESSAGE);
}

/** GitHub counts an annotation's lines in the head, where a line of the base is some other line. */
function placeOf({ path, line, endLine, side }: Finding): AnnotationProperties {
  if (path === null || side !== 'head' || plainLine(path) !== path) return {};
  return line === null ? { file: path } : { file: path, startLine: line, endLine: endLine ?? line };
}
