import { resolve } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { checkAgent } from '../agents/check-agent.js';
import { checkActions } from './check-actions.js';
import { checkIsolation } from './check-isolation.js';
import { checkPrograms } from './check-programs.js';
import { type WorkflowCheck, analyse, conclude } from './parse-workflow.js';
import type { Choices, WorkflowFiles } from './workflow.js';

export interface Machine {
  env: Environment;
  startDir: string;
  /** The repository's. */
  root: string;
  signal: AbortSignal;
}

/** All that is wrong with the file, and all that this machine lacks to run the chosen workflow. */
export async function checkWorkflow(files: WorkflowFiles, choices: Choices, machine: Machine): Promise<WorkflowCheck> {
  const { env, startDir, root } = machine;
  const analysis = analyse(files, choices, { root: resolve(root), startDir: resolve(startDir) });
  const { draft, chosen, vars } = analysis;
  if (draft && chosen) {
    await checkActions(draft, chosen.steps, vars, machine);
    for (const { at, agent } of new Set(chosen.steps.flatMap(({ uses }) => uses.agents))) {
      const place = at.get(at.get('cli').present ? 'cli' : 'model');
      for (const message of agent ? await checkAgent(agent, { env, startDir }) : []) place.report(message);
    }
    checkPrograms(draft, chosen.steps, await checkIsolation(draft, chosen.steps, machine), env);
  }
  return conclude(analysis);
}
