import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeProblem } from '../../config/index.js';
import type { RunReport } from '../../report/index.js';
import { StepFailure, chooseIsolation } from '../../sandbox/index.js';
import { UserError, unknownName, withDeadline } from '../../system/index.js';
import { type JournalEntry, entrySchema } from '../journal/entries.js';
import { JOURNAL_FILE } from '../journal/journal.js';
import { type DriveProject, headOf, startingBranch } from '../project/project.js';
import type { RunInputs } from '../project/run-store.js';
import { type ActiveRun, type LoadedWorkflow, openRun } from '../runner/active-run.js';
import { runStep } from '../runner/run-step.js';
import { startJournal } from '../runner/start-run.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { WorkflowStep } from '../schema/workflow.js';
import { stepTypeOf } from '../steps/all-steps.js';
import { analyseOn, checkMachine } from '../workflow/check-workflow.js';
import { finishCheck } from '../workflow/parse-workflow.js';
import { type Artifact, type RunIdentity, fingerprint, readArtifact, writeArtifact } from './artifact.js';
import { refuseUnexportable } from './refuse-unexportable.js';

interface ExportedJob {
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
    await runAndSave(run, job, { run: id, workflow: hash, base }, dir).finally(() => run.sandboxes.close(false));
    const report = project.runs.reportOf(id, journal.state);
    return { ...report, steps: report.steps.filter(({ status }) => status !== 'pending') };
  } finally {
    await journal.close();
    await rm(dir, { recursive: true, force: true });
  }
}

/** Like `loadWorkflow`, but this machine needs the keys and tools of one step only. */
async function loadJob(project: DriveProject, inputs: RunInputs, name: string | null): Promise<LoadedWorkflow> {
  const { files, choices, startDir } = inputs;
  const { env, root, signal } = project;
  const machine = { env, root, signal, startDir };
  const analysis = analyseOn(files, choices, machine);
  const { draft, chosen } = analysis;
  const own = chosen?.steps.filter(({ value, step }) => value.name === name && !step?.traits.delivers) ?? [];
  // The file may have changed since it was exported.
  if (draft) refuseUnexportable(draft, chosen?.steps ?? []);
  if (own.length > 0) await checkMachine(analysis, own, machine);
  const { workflow, problems } = finishCheck(analysis);
  if (workflow === null) throw new UserError(['The job cannot run:', ...problems.map(describeProblem)].join('\n  '));
  const names = workflow.steps.map((step) => step.name);
  if (name !== null && !names.includes(name)) {
    throw new UserError(`${unknownName('step', name, names)} Export the workflow again.`);
  }

  // A job that only merges or delivers runs no command, and its runner is not set up to isolate one.
  const isolation = await chooseIsolation(own.length > 0 ? workflow.sandbox.isolation : 'auto', env, signal);
  return {
    workflow: { ...workflow, sandbox: { ...workflow.sandbox, workspace: 'per-step' } },
    isolation,
    inputs,
  };
}

/** Takes over the earlier jobs' artifacts, runs the step, and writes this job's artifact. */
async function runAndSave(run: ActiveRun, job: ExportedJob, origin: RunIdentity, journalDir: string): Promise<void> {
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

/**
 * Journals what earlier jobs did, with their merged work as the result so far. `steps` come after those they wait for.
 */
async function takeOver(run: ActiveRun, dir: string, origin: RunIdentity, steps: readonly string[]): Promise<void> {
  const { journal, sandboxes, project } = run;
  const artifacts = new Map<string, Artifact>();
  const leaves = new Map<string, string>();
  for (const step of steps) {
    const dependsOn = journal.state.steps.get(step)?.dependsOn ?? [];
    const parents = dependsOn.flatMap((name) => artifacts.get(name)?.work ?? []);
    const artifact = await readArtifact(project.clone, join(dir, step), { ...origin, step, parents });
    artifacts.set(step, artifact);
    if (artifact.entries.at(-1)?.type !== 'step-completed') continue;
    for (const name of dependsOn) leaves.delete(name);
    leaves.set(step, artifact.work);
  }

  // The delivered commit is dated by this, so a delivering job that is run again makes the same one.
  const startedAt = Math.min(journal.state.startedAt, ...[...artifacts.values()].map((each) => each.startedAt));
  await journal.append({ type: 'taken-over', startedAt });

  let result = origin.base;
  for (const [step, work] of leaves) result = await sandboxes.join(result, work, step);
  for (const entry of [...artifacts.values()].flatMap(({ entries }) => entries)) {
    await journal.append(entry.type === 'step-completed' ? { ...entry, result } : entry);
  }
}

async function perform(run: ActiveRun, step: WorkflowStep): Promise<void> {
  const { stop } = run.journal.state;
  if (stop) return run.journal.append({ type: 'step-skipped', step: step.name, reason: stop.reason });
  const outOfTime = (): Error => new StepFailure('The job ran out of time (`swarm.timeoutMs`).');
  await withDeadline(run.project.signal, run.workflow.timeoutMs, outOfTime, async (signal) => {
    await stepTypeOf(step).preflight?.(step, run.stepContext, signal);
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
