import { homedir } from 'node:os';
import { describeProblem } from '../../config/source.js';
import { UserError } from '../../system/errors.js';
import { unknownName } from '../../system/unknown-name.js';
import { checkAgent } from '../agents/check-agent.js';
import type { Loaded } from '../run/load-workflow.js';
import type { Project } from '../run/open-project.js';
import type { RunInputs } from '../run/run-store.js';
import { chooseIsolation } from '../sandbox/choose-isolation.js';
import { checkActions } from '../workflow/check-actions.js';
import { checkIsolation } from '../workflow/check-isolation.js';
import { checkPrograms } from '../workflow/check-programs.js';
import { analyse, conclude } from '../workflow/parse-workflow.js';
import { delivers } from './delivers.js';
import { refuseUnexportable } from './refuse-unexportable.js';

/** Like `loadWorkflow`, but this machine needs the keys and tools of one step only. */
export async function loadJob(project: Project, inputs: RunInputs, name: string | null): Promise<Loaded> {
  const { files, choices, startDir } = inputs;
  const { env, root, signal } = project;
  const analysis = analyse(files, choices, { root, startDir, home: env.HOME || homedir() });
  const { draft, chosen, vars } = analysis;
  const own = chosen?.steps.filter(({ value, step }) => value.name === name && !(step && delivers(step))) ?? [];
  // The file may have changed since it was exported.
  if (draft) refuseUnexportable(draft, chosen?.steps ?? []);
  if (draft && own.length > 0) {
    await checkActions(draft, own, vars, project);
    for (const { at, agent } of own.flatMap(({ uses }) => uses.agents)) {
      for (const message of agent ? await checkAgent(agent, { env, startDir }) : []) at.report(message);
    }
    checkPrograms(draft, own, await checkIsolation(draft, own, project), env);
  }
  const { workflow, problems } = conclude(analysis);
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
