import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasLocalChanges } from '../../git/index.js';
import type { RunReport } from '../../report/index.js';
import { messageOf } from '../../system/index.js';
import { handOver } from '../handover/hand-over.js';
import { JOURNAL_FILE, Journal } from '../journal/journal.js';
import { hasEnded } from '../journal/question.js';
import { holdingClaims } from '../memory/hold-claims.js';
import { type DriveProject, headOf, startingBranch } from '../project/project.js';
import { newRunId } from '../project/run-id.js';
import { RunBusy, lockRun } from '../project/run-lock.js';
import type { RunInputs } from '../project/run-store.js';
import { type LoadedWorkflow, openRun } from './active-run.js';
import { cleanUp } from './clean-up.js';
import { checkWithheld, loadWorkflow } from './load-workflow.js';
import { runWorkflow } from './run-workflow.js';
import { untilCancelled } from './until-cancelled.js';

/** Checks a workflow, and runs it from HEAD. */
export async function startRun(
  project: DriveProject,
  inputs: RunInputs,
  { id = newRunId(), onRunId }: { id?: string; onRunId?: (id: string) => void },
): Promise<RunReport> {
  const [loaded, base, branch, dirty] = await Promise.all([
    loadWorkflow(project, inputs),
    headOf(project),
    startingBranch(project),
    !project.start && hasLocalChanges(project.clone),
  ]);
  checkWithheld(project, loaded.workflow);
  if (dirty)
    project.onProgress({ kind: 'notice', text: 'The run starts from HEAD, without your uncommitted changes.' });
  const { runs } = project;
  await runs.makeFolder(id);
  const create = async (dir: string): Promise<Journal> => {
    if ((await runs.startOf(id)) !== null) throw new RunBusy(`Another process has started the run ${id}.`);
    // A process that was killed as it began may have left a part of the first entry.
    await rm(join(dir, JOURNAL_FILE), { force: true });
    await runs.saveInputs(id, inputs);
    onRunId?.(id);
    return startJournal(dir, loaded, base, branch);
  };
  return withRunLock(project, id, create, (journal) => executeRun(project, id, loaded, journal));
}

export function startJournal(
  dir: string,
  { workflow, isolation }: LoadedWorkflow,
  base: string,
  branch: string | null,
): Promise<Journal> {
  const steps = workflow.steps.map(({ name, dependsOn, always, traits }) => ({
    name,
    dependsOn,
    always: always || undefined,
    answerWithinMs: traits.answerWithinMs,
  }));
  const { name, answerWithinMs } = workflow;
  return Journal.create(dir, { workflow: name, base, branch, isolation: isolation.kind, answerWithinMs, steps });
}

/** Holds the run's lock while `use` works. However that ends, the run is then pushed and announced as needed. */
export async function withRunLock(
  project: DriveProject,
  id: string,
  open: (dir: string) => Promise<Journal>,
  use: (journal: Journal) => Promise<void>,
): Promise<RunReport> {
  const { runs } = project;
  const unlock = await lockRun(runs.dirOf(id));
  try {
    const journal = await open(runs.dirOf(id));
    const before = journal.state;
    try {
      await use(journal).catch(async (error: unknown) => {
        // The first fault is the one to report, and a refusal that changed nothing leaves nothing to hand over.
        if (journal.state !== before)
          await handOver(project, id, journal).catch((second: unknown) => project.onWarning(messageOf(second)));
        throw error;
      });
      await handOver(project, id, journal);
    } finally {
      await journal.close();
    }
    return runs.reportOf(id, journal.state);
  } finally {
    await unlock();
  }
}

/** Opens the run's sandboxes, runs its steps, and cleans up. The caller holds its lock. */
export async function executeRun(
  project: DriveProject,
  id: string,
  loaded: LoadedWorkflow,
  journal: Journal,
): Promise<void> {
  const { kind, lacking } = loaded.isolation;
  project.onProgress({ kind: 'notice', text: `Run ${id}, with isolation: ${kind}.${lacking ? ` ${lacking}` : ''}` });
  const run = await openRun(project, loaded, { id, journal, logOf: (step) => project.runs.logOf(id, step) });
  try {
    const work = (signal: AbortSignal): Promise<void> => runWorkflow(run, signal);
    await holdingClaims(project, id, journal, () => untilCancelled(project, id, journal, work));
  } finally {
    await run.sandboxes.close(!hasEnded(journal.state));
    await cleanUp(project);
  }
}
