import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunReport } from '../../report/index.js';
import { UserError } from '../../system/index.js';
import { type DriveProject, headOf, startingBranch } from '../project/project.js';
import type { RunInputs } from '../project/run-store.js';
import { ancestorsOf } from '../schema/dependencies.js';
import { withUsedPreparations } from '../schema/workflow.js';
import { openRun } from './active-run.js';
import { cleanUp } from './clean-up.js';
import { checkWithheld, loadWorkflow } from './load-workflow.js';
import { RunStopped } from './outside-faults.js';
import { runWorkflow } from './run-workflow.js';
import { startJournal } from './start-run.js';

/** Runs the step that the workflow's `dryRun` names, and those that it depends on. It leaves no run behind. */
export async function dryRun(project: DriveProject, inputs: RunInputs): Promise<RunReport> {
  const [whole, base, branch] = await Promise.all([
    loadWorkflow(project, inputs),
    headOf(project),
    startingBranch(project),
  ]);
  checkWithheld(project, whole.workflow);
  const { steps: all, dryRun: last } = whole.workflow;
  const wanted = all.filter(({ name }) => name === last).flatMap((step) => [step.name, ...ancestorsOf(step, all)]);
  const steps = all.filter(({ name }) => wanted.includes(name));
  const loaded = { ...whole, workflow: withUsedPreparations({ ...whole.workflow, steps }) };

  const id = `prepare-${randomUUID()}`;
  const dir = await mkdtemp(join(tmpdir(), 'review-swarm-plan-'));
  const journal = await startJournal(dir, loaded, base, branch);
  try {
    const run = await openRun(project, loaded, { id, journal, logOf: () => null });
    await runWorkflow(run, project.signal).finally(() => run.sandboxes.close(false));
    return project.runs.reportOf(id, journal.state);
  } catch (error) {
    // There is no run to resume.
    throw error instanceof RunStopped ? new UserError(error.report.reason ?? error.message) : error;
  } finally {
    await journal.close();
    await rm(dir, { recursive: true, force: true });
    await cleanUp(project);
  }
}
