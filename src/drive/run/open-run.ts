import pLimit from 'p-limit';
import { createRedactor } from '../../system/redact.js';
import type { BuiltImages } from '../actions/action.js';
import { openSandboxes } from '../workspace/open-sandboxes.js';
import type { Journal } from './journal.js';
import type { LoadedWorkflow } from './load-workflow.js';
import type { DriveProject } from './open-project.js';
import type { ActiveRun } from './run.js';
import { openStepLog } from './step-log.js';

/** Where a step's log is kept, if it is. */
type LogOf = (step: string) => string | null;

/** The caller closes its sandboxes. */
export async function openRun(
  project: DriveProject,
  loaded: LoadedWorkflow,
  { id, journal, logOf }: { id: string; journal: Journal; logOf: LogOf },
): Promise<ActiveRun> {
  const facts: BuiltImages = {
    all: () => journal.state.images,
    record: ({ tag, id: image }) => journal.append({ type: 'image-built', tag, id: image }),
  };
  const parts = await equip(project, loaded, { id, base: journal.state.base, facts, logOf });
  return { ...parts, id, journal, facts, landing: pLimit(1) };
}

/** All that a run needs besides its journal. */
export async function equip(
  project: DriveProject,
  { workflow, isolation, inputs }: LoadedWorkflow,
  { id, base, facts, logOf }: { id: string; base: string; facts: BuiltImages; logOf: LogOf },
): Promise<Omit<ActiveRun, 'id' | 'journal' | 'facts' | 'landing'>> {
  const { clone, stateDir, env, onProgress } = project;
  const redactor = createRedactor({ ...workflow.vars, ...env });

  const sandboxes = await openSandboxes({
    clone,
    stateDir,
    runId: id,
    base,
    workflow,
    isolation,
    images: facts,
    env,
  });
  const openLog: ActiveRun['openLog'] = (step) =>
    openStepLog(logOf(step), redactor, (text) => onProgress({ kind: 'output', step, text }));
  return { project, inputs, workflow, sandboxes, redactor, openLog };
}
