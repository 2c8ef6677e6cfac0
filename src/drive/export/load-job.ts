import { describeProblem } from '../../config/source.js';
import { chooseIsolation } from '../../sandbox/isolation/choose-isolation.js';
import { UserError } from '../../system/errors.js';
import { unknownName } from '../../system/unknown-name.js';
import type { LoadedWorkflow } from '../run/load-workflow.js';
import type { DriveProject } from '../run/open-project.js';
import type { RunInputs } from '../run/run-store.js';
import { analyseOn, checkMachine } from '../workflow/check-workflow.js';
import { finishCheck } from '../workflow/parse-workflow.js';
import { delivers } from './delivers.js';
import { refuseUnexportable } from './refuse-unexportable.js';

/** Like `loadWorkflow`, but this machine needs the keys and tools of one step only. */
export async function loadJob(project: DriveProject, inputs: RunInputs, name: string | null): Promise<LoadedWorkflow> {
  const { files, choices, startDir } = inputs;
  const { env, root, signal } = project;
  const machine = { env, root, signal, startDir };
  const analysis = analyseOn(files, choices, machine);
  const { draft, chosen } = analysis;
  const own = chosen?.steps.filter(({ value, step }) => value.name === name && !(step && delivers(step))) ?? [];
  // The file may have changed since it was exported.
  if (draft) refuseUnexportable(draft, chosen?.steps ?? []);
  if (own.length > 0) await checkMachine(analysis, own, machine);
  const { workflow, problems } = finishCheck(analysis);
  if (workflow === null) throw new UserError(['The job cannot run:', ...problems.map(describeProblem)].join('\n  '));
  const names = workflow.steps.map((step) => step.name);
  if (name !== null && !names.includes(name)) {
    throw new UserError(`${unknownName('step', name, names)} Export the workflow again.`);
  }

  // A job that only merges or delivers runs no command, and its runner is not set up to isolate one.
  const isolation = await chooseIsolation(own.length > 0 ? workflow.sandbox.isolation : 'auto', env, signal);
  return {
    workflow: { ...workflow, sandbox: { ...workflow.sandbox, workspace: 'per-step' } },
    isolation,
    inputs,
  };
}
