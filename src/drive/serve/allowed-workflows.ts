import { basename, extname } from 'node:path';
import { UserError } from '../../system/index.js';
import type { DriveProject } from '../project/project.js';
import type { RunInputs } from '../project/run-store.js';
import { checkWithheld, loadWorkflow } from '../runner/load-workflow.js';
import { type WorkflowRequest, readInputs } from '../workflow/read-inputs.js';

/** What the operator chooses for every task. */
export interface ServedWorkflows extends Pick<WorkflowRequest, 'vars' | 'models' | 'deliver'> {
  /** The files that tasks may run. The first is for a task that names none. */
  allow: readonly string[];
}

/** A caller only ever chooses among these, so nothing that it sends is taken for a path. */
export interface AllowedWorkflow {
  /** As the operator wrote it. */
  file: string;
  /** `team` for `shipped:team`, and `fix` for `ops/fix.yaml`. */
  name: string;
  inputs: RunInputs;
}

/** Reads and checks each file once, so that a server which could run no task does not start. */
export async function readAllowed(
  project: DriveProject,
  { allow, ...choices }: ServedWorkflows,
): Promise<AllowedWorkflow[]> {
  if (choices.vars?.task !== undefined)
    throw new UserError('Each request gives the variable task. Leave out --var task.');
  const allowed: AllowedWorkflow[] = [];
  for (const file of new Set(allow)) {
    const name = basename(file, extname(file)).replace(/^shipped:/, '');
    const twin = allowed.find((other) => other.name === name);
    if (twin) throw new UserError(`A caller could not tell ${twin.file} from ${file}: both are "${name}". Rename one.`);
    const inputs = await readInputs({ ...choices, file }, project);
    const { workflow } = await loadWorkflow(project, withTask(inputs, 'A task')).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(`${file} cannot be served. It is checked as if run with --var task=TEXT. ${error.message}`);
    });
    checkWithheld(project, workflow);
    allowed.push({ file, name, inputs });
  }
  return allowed;
}

export function withTask(inputs: RunInputs, task: string): RunInputs {
  return { ...inputs, choices: { ...inputs.choices, vars: { ...inputs.choices.vars, task } } };
}
