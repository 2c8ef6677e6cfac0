import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { findProgram } from '../../system/find-program.js';
import { checkAgent } from '../agents/check-agent.js';
import { checkActions } from './check-actions.js';
import { checkIsolation } from './check-isolation.js';
import { checkPrograms } from './check-programs.js';
import { type WorkflowAnalysis, type WorkflowCheck, analyse, finishCheck } from './parse-workflow.js';
import type { DraftStep } from './schema/read-steps.js';
import type { WorkflowChoices, WorkflowFiles } from './workflow.js';

export interface CheckedMachine {
  env: Environment;
  startDir: string;
  /** The repository's. */
  root: string;
  signal: AbortSignal;
}

/** All that is wrong with the file, and all that this machine lacks to run the chosen workflow. */
export async function checkWorkflow(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  machine: CheckedMachine,
): Promise<WorkflowCheck> {
  const analysis = analyseOn(files, choices, machine);
  await checkMachine(analysis, analysis.chosen?.steps ?? [], machine);
  return finishCheck(analysis);
}

export function analyseOn(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  { env, startDir, root }: CheckedMachine,
): WorkflowAnalysis {
  return analyse(files, choices, { root: resolve(root), startDir: resolve(startDir), home: env.HOME || homedir() });
}

/** Adds to the analysis what this machine lacks to run `steps`. */
export async function checkMachine(
  { draft, vars }: WorkflowAnalysis,
  steps: readonly DraftStep[],
  machine: CheckedMachine,
): Promise<void> {
  if (draft === null) return;
  await checkActions(draft, steps, vars, machine);
  for (const { at, agent } of new Set(steps.flatMap(({ uses }) => uses.agents))) {
    const place = at.get(at.get('cli').present ? 'cli' : 'model');
    for (const message of agent ? await checkAgent(agent, machine) : []) place.report(message);
  }
  // Isolation cannot be tried without bash.
  const hasBash = findProgram('bash', machine.env) !== undefined;
  if (!hasBash) steps[0]?.at.report('Steps run with bash, which is not on PATH. Install it.');
  checkPrograms(draft, steps, hasBash && (await checkIsolation(draft, steps, machine)), machine.env);
}
