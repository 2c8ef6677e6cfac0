import { describeProblem } from '../../config/index.js';
import { chooseIsolation } from '../../sandbox/index.js';
import { UserError, plural } from '../../system/index.js';
import { checkAppKeyStaysOut } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';
import type { RunInputs } from '../project/run-store.js';
import { type Workflow, variableHolding } from '../schema/workflow.js';
import { checkWorkflow } from '../workflow/check-workflow.js';
import type { LoadedWorkflow } from './active-run.js';

/** Runs `drive check`, and refuses a workflow that does not pass it. */
export async function loadWorkflow(
  project: DriveProject,
  inputs: RunInputs,
  check = checkWorkflow,
): Promise<LoadedWorkflow> {
  const { files, choices, startDir } = inputs;
  const { env, root, signal } = project;
  const { workflow, problems, notices } = await check(files, choices, { env, startDir, root, signal });
  if (workflow === null || problems.length > 0) {
    const lines = problems.map((problem) => `  ${describeProblem(problem)}`);
    throw new UserError(
      [`The workflow has ${plural(problems.length, 'problem')}, so nothing was run:`, ...lines].join('\n'),
    );
  }
  for (const text of notices) project.onProgress({ kind: 'notice', text });
  return { workflow, inputs, isolation: await chooseIsolation(workflow.sandbox.isolation, env, signal) };
}

/** Refuses a workflow whose `env` would give a sandbox one of the runner's own secrets. */
export function checkWithheld({ env, withheld }: DriveProject, workflow: Workflow): void {
  checkAppKeyStaysOut(workflow, env);
  const name = variableHolding(withheld, workflow, env);
  if (name === undefined) return;
  throw new UserError(
    `The workflow passes ${name} into a sandbox, and that holds one of the runner's own secrets. Take it out of \`env\`, or give the step a secret of its own.`,
  );
}
