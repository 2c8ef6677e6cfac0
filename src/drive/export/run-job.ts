import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunReport } from '../../report/drive/run-report.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { withDeadline } from '../../system/with-deadline.js';
import { type JournalEntry, entrySchema } from '../run/entries.js';
import { JOURNAL_FILE } from '../run/journal.js';
import { type DriveProject, headOf, startingBranch } from '../run/open-project.js';
import { openRun } from '../run/open-run.js';
import { startJournal } from '../run/own-run.js';
import { runStep } from '../run/run-step.js';
import type { RunInputs } from '../run/run-store.js';
import type { ActiveRun } from '../run/run.js';
import { kindOf } from '../steps/step-kinds.js';
import { ancestorsOf } from '../workflow/dependencies.js';
import type { WorkflowStep } from '../workflow/workflow.js';
import { type RunIdentity, fingerprint, writeArtifact } from './artifact.js';
import { loadJob } from './load-job.js';
import { takeOver } from './take-over.js';

export interface ExportedJob {
  /** Null for the job that merges the work of all. */
  step: string | null;
  /** It has a folder for each earlier step, with that step's artifact. */
  inDir: string;
  outDir: string;
}

/** One job of an exported workflow. The report covers its step and those before it. */
export async function runJob(project: DriveProject, inputs: RunInputs, job: ExportedJob): Promise<RunReport> {
  const [loaded, base, branch] = await Promise.all([
    loadJob(project, inputs, job.step),
    headOf(project),
    startingBranch(project),
  ]);
  const hash = fingerprint(loaded);
  // It is the same in every job, and when a job is run again.
  const id = `actions-${project.env.GITHUB_RUN_ID || `${base.slice(0, 8)}-${hash.slice(0, 8)}`}`;
  const dir = await mkdtemp(join(tmpdir(), 'review-swarm-job-'));
  const journal = await startJournal(dir, loaded, base, branch);
  try {
    const run = await openRun(project, loaded, { id, journal, logOf: () => null });
    await work(run, job, { run: id, workflow: hash, base }, dir).finally(() => run.sandboxes.close(false));
    const report = project.runs.reportOf(id, journal.state);
    return { ...report, steps: report.steps.filter(({ status }) => status !== 'pending') };
  } finally {
    await journal.close();
    await rm(dir, { recursive: true, force: true });
  }
}

async function work(run: ActiveRun, job: ExportedJob, origin: RunIdentity, journalDir: string): Promise<void> {
  const { workflow, journal, project } = run;
  const step = workflow.steps.find(({ name }) => name === job.step);
  const everything = { name: '', dependsOn: workflow.steps.map(({ name }) => name) };
  try {
    await takeOver(run, job.inDir, origin, ancestorsOf(step ?? everything, workflow.steps));
    const inherited = (await entriesIn(journalDir)).length;
    if (step) await perform(run, step);
    const made = step ? (journal.state.steps.get(step.name)?.work ?? origin.base) : journal.state.result;
    const entries = (await entriesIn(journalDir)).slice(step ? inherited : 0);
    const { startedAt } = journal.state;
    await writeArtifact(project.clone, job.outDir, { ...origin, startedAt, step: job.step, work: made, entries });
    await journal.append(ending(run, job.step));
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error;
    await journal.append({ type: 'ended', status: 'failed', reason: await run.redactor.text(error.message) });
  }
}

async function perform(run: ActiveRun, step: WorkflowStep): Promise<void> {
  const { stop } = run.journal.state;
  if (stop) return run.journal.append({ type: 'step-skipped', step: step.name, reason: stop.reason });
  const outOfTime = (): Error => new StepFailure('The job ran out of time (`swarm.timeoutMs`).');
  await withDeadline(run.project.signal, run.workflow.timeoutMs, outOfTime, async (signal) => {
    await (await kindOf(step)).preflight?.(run, step, signal);
    await runStep(run, step, signal);
  });
}

function ending({ journal: { state } }: ActiveRun, name: string | null): JournalEntry {
  const { status, reason } = state.steps.get(name ?? '') ?? {};
  if (status === 'failed') return { type: 'ended', status, reason: `The step ${name} failed: ${reason}` };
  if (status !== 'parked') {
    return { type: 'ended', status: state.stop?.status ?? 'completed', reason: state.stop?.reason ?? null };
  }
  const cure = "A job cannot wait for an answer. Settle it and start again, or use the Action's `mode: drive`.";
  return { type: 'ended', status: 'failed', reason: `The step ${name} needs a person: ${reason}\n${cure}` };
}

async function entriesIn(dir: string): Promise<JournalEntry[]> {
  const lines = (await readFile(join(dir, JOURNAL_FILE), 'utf8')).trimEnd().split('\n');
  // An artifact has its own `startedAt`.
  return lines.map((line) => entrySchema.parse(JSON.parse(line))).filter(({ type }) => type !== 'taken-over');
}
