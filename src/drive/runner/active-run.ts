import pLimit from 'p-limit';
import type { LimitFunction } from 'p-limit';
import type { Isolation } from '../../sandbox/index.js';
import { type Redactor, createRedactor } from '../../system/index.js';
import type { BuiltImages } from '../actions/action.js';
import { DEFAULT_DENY, denyList } from '../guard/deny-list.js';
import type { Journal } from '../journal/journal.js';
import { openRunMemory } from '../memory/run-memory.js';
import type { DriveProject } from '../project/project.js';
import type { RunInputs } from '../project/run-store.js';
import type { Workflow } from '../schema/workflow.js';
import type { StepContext } from '../steps/step-type.js';
import { openSandboxes } from '../workspace/open-sandboxes.js';
import type { RunSandboxes } from '../workspace/step-sandbox.js';
import { type RunBudget, openRunBudget } from './budget/run-budget.js';
import { describeRun } from './describe-run.js';
import { type StepLog, openStepLog } from './step-log.js';
import { withUsualPreparations } from './usual-preparations.js';

/** A run that this process owns. */
export interface ActiveRun {
  project: DriveProject;
  workflow: Workflow;
  journal: Journal;
  budget: RunBudget;
  sandboxes: RunSandboxes;
  redactor: Redactor;
  /** The part of all this that steps are given. */
  stepContext: StepContext;
  /** Steps add their work to the result one at a time. */
  landing: LimitFunction;
  openLog(step: string): StepLog;
}

/** The part of a run that its preparations need. */
export type RunBasics = Pick<ActiveRun, 'project' | 'workflow' | 'sandboxes' | 'redactor' | 'openLog'>;

/** A workflow that has passed its check, and the isolation that this machine gives it. */
export interface LoadedWorkflow {
  workflow: Workflow;
  isolation: Isolation;
  inputs: RunInputs;
}

/** Where a step's log is kept, if it is. */
type LogOf = (step: string) => string | null;

/** The caller closes its sandboxes. */
export async function openRun(
  project: DriveProject,
  loaded: LoadedWorkflow,
  { id, journal, logOf }: { id: string; journal: Journal; logOf: LogOf },
): Promise<ActiveRun> {
  const { inputs } = loaded;
  const { clone, repo, env, cwd, requireModel } = project;
  await describeRun(journal, loaded.workflow, env);
  const images: BuiltImages = {
    all: () => journal.state.images,
    record: ({ tag, id: image }) => journal.append({ type: 'image-built', tag, id: image }),
  };
  const memory = await openRunMemory(project, id, journal, loaded.workflow);
  const basics = await openRunBasics(project, loaded, { id, base: journal.state.base, images, logOf });
  const { workflow, sandboxes, redactor } = basics;
  const stepContext: StepContext = {
    runId: id,
    runDir: project.runs.dirOf(id),
    workflow,
    get state() {
      return journal.state;
    },
    clone,
    repo,
    commits: sandboxes,
    guard: { repo, env, redactor, deny: denyList([...DEFAULT_DENY, ...workflow.policy.deny], inputs.ownPaths) },
    images,
    note: (step, key, value) => journal.append({ type: 'action-noted', step, key, value }),
    memory,
    redactor,
    env,
    startDir: inputs.startDir,
    mayPush: inputs.deliver,
    review: { cwd, requireModel },
    notify: (text) => project.onProgress({ kind: 'notice', text }),
  };
  return { ...basics, journal, stepContext, budget: openRunBudget(project, journal), landing: pLimit(1) };
}

export async function openRunBasics(
  project: DriveProject,
  { workflow: written, isolation }: LoadedWorkflow,
  { id, base, images, logOf }: { id: string; base: string; images: BuiltImages; logOf: LogOf },
): Promise<RunBasics> {
  const { clone, stateDir, env, onProgress } = project;
  const workflow = await withUsualPreparations(written, project, base);
  const redactor = createRedactor({ ...workflow.vars, ...env });
  const sandboxes = await openSandboxes({ clone, stateDir, runId: id, base, workflow, isolation, images, env });
  const openLog = (step: string): StepLog =>
    openStepLog(logOf(step), redactor, (text) => onProgress({ kind: 'output', step, text }));
  return { project, workflow, sandboxes, redactor, openLog };
}
