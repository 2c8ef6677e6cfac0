import pLimit from 'p-limit';
import { hasLocalChanges } from '../../git/has-local-changes.js';
import type { RunReport } from '../../report/drive/run-report.js';
import { UserError } from '../../system/errors.js';
import { createRedactor } from '../../system/redact.js';
import type { RunFacts } from '../actions/action.js';
import { openSandboxes } from '../workspace/open-sandboxes.js';
import { cleanUp } from './clean-up.js';
import { Journal } from './journal.js';
import { type Loaded, loadWorkflow } from './load-workflow.js';
import { lockRun } from './lock.js';
import { type Project, branchOf, headOf } from './open-project.js';
import type { RunInputs } from './run-store.js';
import { runWorkflow } from './run-workflow.js';
import type { Run } from './run.js';
import { openStepLog } from './step-log.js';

export async function startRun(project: Project, inputs: RunInputs): Promise<RunReport> {
  const [loaded, base, branch, dirty] = await Promise.all([
    loadWorkflow(project, inputs),
    headOf(project),
    branchOf(project),
    hasLocalChanges(project.clone),
  ]);
  if (dirty)
    project.onProgress({ kind: 'notice', text: 'The run starts from HEAD, without your uncommitted changes.' });
  const { workflow, isolation } = loaded;
  const steps = workflow.steps.map(({ name, dependsOn }) => ({ name, dependsOn }));
  const id = await project.runs.create(inputs);
  const create = (dir: string): Promise<Journal> =>
    Journal.create(dir, { workflow: workflow.name, base, branch, isolation: isolation.kind, steps });
  return owning(project, id, create, (journal) => drive(project, id, loaded, journal));
}

/** A run that has completed, failed or parked is only reported: that is its result. `answer` lets a parked one go on. */
export function resumeRun(project: Project, id: string, answer?: { by: string; answer: string }): Promise<RunReport> {
  const reopen = (dir: string): Promise<Journal> => Journal.open(dir);
  return owning(project, id, reopen, async (journal) => {
    if (answer) await recordAnswer(project, journal, answer);
    if (journal.state.status !== 'running' && journal.state.status !== 'interrupted') return;
    const loaded = await loadWorkflow(project, await project.runs.inputsOf(id));
    const shape = (steps: Iterable<{ name: string; dependsOn: string[] }>): string =>
      JSON.stringify([...steps].map(({ name, dependsOn }) => [name, dependsOn]));
    if (shape(loaded.workflow.steps) !== shape(journal.state.steps.values())) {
      throw new UserError(`The stored workflow of ${id} no longer has the steps of its journal. Start a new run.`);
    }
    await journal.append({ type: 'resumed', isolation: loaded.isolation.kind });
    await drive(project, id, loaded, journal);
  });
}

async function recordAnswer({ env }: Project, journal: Journal, given: { by: string; answer: string }): Promise<void> {
  const { status, steps } = journal.state;
  const parked = [...steps.values()].find((step) => step.status === 'parked');
  if (!parked || status === 'completed' || status === 'failed') {
    throw new UserError('The run is not waiting for an answer. `review-swarm drive status` shows where it stands.');
  }
  await journal.append({
    type: 'answered',
    step: parked.name,
    by: given.by,
    answer: await createRedactor(env).text(given.answer),
  });
}

async function owning(
  { runs }: Project,
  id: string,
  open: (dir: string) => Promise<Journal>,
  use: (journal: Journal) => Promise<void>,
): Promise<RunReport> {
  const unlock = await lockRun(runs.dirOf(id));
  try {
    const journal = await open(runs.dirOf(id));
    await use(journal).finally(() => journal.close());
    return runs.reportOf(id, journal.state);
  } finally {
    await unlock();
  }
}

async function drive(project: Project, id: string, loaded: Loaded, journal: Journal): Promise<void> {
  const facts: RunFacts = {
    images: () => journal.state.images,
    recordImage: ({ tag, id: image }) => journal.append({ type: 'image-built', tag, id: image }),
  };
  const { kind, lacking } = loaded.isolation;
  project.onProgress({ kind: 'notice', text: `Run ${id}, with isolation: ${kind}.${lacking ? ` ${lacking}` : ''}` });
  const parts = await equip(project, loaded, {
    id,
    base: journal.state.base,
    facts,
    logOf: (step) => project.runs.logOf(id, step),
  });
  try {
    await runWorkflow({ ...parts, id, journal, facts, landing: pLimit(1) }, project.signal);
  } finally {
    await parts.sandboxes.close(!['completed', 'failed'].includes(journal.state.status));
    await cleanUp(project);
  }
}

/** All that a run needs besides its journal. */
export async function equip(
  project: Project,
  { workflow, isolation, inputs }: Loaded,
  { id, base, facts, logOf }: { id: string; base: string; facts: RunFacts; logOf: (step: string) => string | null },
): Promise<Omit<Run, 'id' | 'journal' | 'facts' | 'landing'>> {
  const { clone, stateDir, env, onProgress } = project;
  const redactor = createRedactor({ ...workflow.vars, ...env });
  const values = new Map(Object.entries(workflow.vars));
  const sandboxes = await openSandboxes({
    clone,
    stateDir,
    runId: id,
    base,
    workflow,
    isolation,
    values,
    run: facts,
    env,
  });
  const openLog: Run['openLog'] = (step) =>
    openStepLog(logOf(step), redactor, (text) => onProgress({ kind: 'output', step, text }));
  return { project, inputs, workflow, sandboxes, redactor, openLog };
}
