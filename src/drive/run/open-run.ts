import pLimit from 'p-limit';
import { createRedactor } from '../../system/redact.js';
import type { RunFacts } from '../actions/action.js';
import { openSandboxes } from '../workspace/open-sandboxes.js';
import type { Journal } from './journal.js';
import type { Loaded } from './load-workflow.js';
import type { Project } from './open-project.js';
import type { Run } from './run.js';
import { openStepLog } from './step-log.js';

/** Where a step's log is kept, if it is. */
type LogOf = (step: string) => string | null;

/** The caller closes its sandboxes. */
export async function openRun(
  project: Project,
  loaded: Loaded,
  { id, journal, logOf }: { id: string; journal: Journal; logOf: LogOf },
): Promise<Run> {
  const facts: RunFacts = {
    images: () => journal.state.images,
    recordImage: ({ tag, id: image }) => journal.append({ type: 'image-built', tag, id: image }),
  };
  const parts = await equip(project, loaded, { id, base: journal.state.base, facts, logOf });
  return { ...parts, id, journal, facts, landing: pLimit(1) };
}

/** All that a run needs besides its journal. */
export async function equip(
  project: Project,
  { workflow, isolation, inputs }: Loaded,
  { id, base, facts, logOf }: { id: string; base: string; facts: RunFacts; logOf: LogOf },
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
