import { UserError } from '../../system/errors.js';
import { variableHolding } from '../sandbox/variable-holding.js';
import type { Workflow } from '../workflow/workflow.js';
import type { DriveProject } from './open-project.js';

/** Refuses a workflow whose `env` would give a sandbox one of the runner's own secrets. */
export function checkWithheld({ env, withheld }: DriveProject, workflow: Workflow): void {
  const name = variableHolding(withheld, workflow, env);
  if (name === undefined) return;
  throw new UserError(
    `The workflow passes ${name} into a sandbox, and that holds one of the Action's own secrets. Take it out of \`env\`, or give the step a secret of its own.`,
  );
}
