import { describeProblem } from '../../config/source.js';
import { UserError } from '../../system/errors.js';
import { plural } from '../../system/words.js';
import { chooseIsolation } from '../sandbox/choose-isolation.js';
import type { Isolation } from '../sandbox/sandbox.js';
import { checkWorkflow } from '../workflow/check-workflow.js';
import type { Workflow } from '../workflow/workflow.js';
import type { Project } from './open-project.js';
import type { RunInputs } from './run-store.js';

export interface Loaded {
  workflow: Workflow;
  isolation: Isolation;
  inputs: RunInputs;
}

/** Runs `drive check`, and refuses a workflow that does not pass it. */
export async function loadWorkflow(project: Project, inputs: RunInputs): Promise<Loaded> {
  const { files, choices, startDir } = inputs;
  const { env, root, signal } = project;
  const { workflow, problems, notices } = await checkWorkflow(files, choices, { env, startDir, root, signal });
  if (workflow === null || problems.length > 0) {
    const lines = problems.map((problem) => `  ${describeProblem(problem)}`);
    throw new UserError(
      [`The workflow has ${plural(problems.length, 'problem')}, so nothing was run:`, ...lines].join('\n'),
    );
  }
  for (const text of notices) project.onProgress({ kind: 'notice', text });
  return { workflow, inputs, isolation: await chooseIsolation(workflow.sandbox.isolation, env, signal) };
}
