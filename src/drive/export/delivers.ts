import type { WorkflowStep } from '../workflow/workflow.js';

/** The job of such a step holds the write token, so it runs nothing from the work. */
export function delivers({ type }: WorkflowStep): boolean {
  return type === 'deliver';
}
