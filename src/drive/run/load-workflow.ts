import { describeProblem } from '../../config/source.js';
import { chooseIsolation } from '../../sandbox/isolation/choose-isolation.js';
import type { Isolation } from '../../sandbox/shell.js';
import { UserError } from '../../system/errors.js';
import { plural } from '../../system/words.js';
import { checkWorkflow } from '../workflow/check-workflow.js';
import type { Workflow } from '../workflow/workflow.js';
import type { DriveProject } from './open-project.js';
import type { RunInputs } from './run-store.js';

export interface LoadedWorkflow {
  workflow: Workflow;
  isolation: Isolation;
  inputs: RunInputs;
}

/** Runs `drive check`, and refuses a workflow that does not pass it. */
export async function loadWorkflow(project: DriveProject, inputs: RunInputs): Promise<LoadedWorkflow> {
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
