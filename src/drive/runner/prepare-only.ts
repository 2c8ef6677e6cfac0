import { randomUUID } from 'node:crypto';
import { StepFailure } from '../../sandbox/index.js';
import type { BuiltImage } from '../actions/action.js';
import { type DriveProject, headOf } from '../project/project.js';
import type { RunInputs } from '../project/run-store.js';
import { checkPreparations } from '../workflow/check-workflow.js';
import { openRunBasics } from './active-run.js';
import { cleanUp } from './clean-up.js';
import { loadWorkflow } from './load-workflow.js';
import { prepareFirst } from './run-workflow.js';

interface PrepareReport {
  version: 1;
  status: 'completed' | 'failed';
  reason: string | null;
  isolation: string;
  preparations: string[];
  images: BuiltImage[];
}

/** Runs the preparations as a run would, and no step. That fills the cache, and leaves no run behind. */
export async function prepareOnly(project: DriveProject, inputs: RunInputs): Promise<PrepareReport> {
  const [loaded, base] = await Promise.all([loadWorkflow(project, inputs, checkPreparations), headOf(project)]);
  const images: BuiltImage[] = [];
  const built = { all: () => images, record: (image: BuiltImage) => Promise.resolve(void images.push(image)) };
  const run = await openRunBasics(project, loaded, {
    id: `prepare-${randomUUID()}`,
    base,
    images: built,
    logOf: () => null,
  });
  const reason = await prepareFirst(run, base, project.signal)
    .then(
      () => null,
      (error: unknown) => (error instanceof StepFailure ? run.redactor.text(error.message) : Promise.reject(error)),
    )
    .finally(() => run.sandboxes.close(false).then(() => cleanUp(project)));
  const preparations = run.workflow.prepare.map(({ name }) => name);
  return {
    version: 1,
    status: reason === null ? 'completed' : 'failed',
    reason,
    isolation: loaded.isolation.kind,
    preparations,
    images,
  };
}
