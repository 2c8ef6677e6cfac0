import { clip } from '../../system/index.js';
import type { WorkflowStep } from '../schema/workflow.js';
import { holds } from '../templates/expression.js';
import { namesFor } from '../steps/template-values.js';
import type { ActiveRun } from './active-run.js';
import { type StepRun, keptStartOf, stateOf } from './step-run.js';

/** Why the step's `when` skips it, or the item at work. Null if it is to run. */
export async function whySkipped(run: ActiveRun, step: WorkflowStep): Promise<string | null> {
  if (step.when === null || holds(step.when, namesFor(run.stepContext, stateOf(run, step)))) return null;
  return `Its \`when\` is false: ${clip(await run.redactor.text(step.when.text), 500)}`;
}

/** Whether the variables alone show that the step will be skipped. */
export function isSwitchedOff({ when }: WorkflowStep, vars: Record<string, string>): boolean {
  return when !== null && when.reads.every(([name]) => name === 'vars') && !holds(when, { vars });
}

/** Skips a step in such a way that its dependants go on, from the work of the steps before it. */
export async function bypass(own: StepRun, reason: string): Promise<void> {
  const start = await keptStartOf(own);
  await own.run.journal.append({ type: 'step-bypassed', step: own.step.name, start, work: start, reason });
}
