import { findCycles } from '../schema/dependencies.js';
import type { Uses } from '../schema/uses.js';
import { unknownAmong } from '../schema/value-fields.js';
import type { WorkflowDraft } from './read-draft.js';
import type { DraftStep } from './read-steps.js';

type Call = Uses['workflows'][number];

const callsIn = (steps: readonly DraftStep[]): Call[] => steps.flatMap(({ uses }) => uses.workflows);

/** Checks each step that runs another workflow of the file. */
export function checkChildRuns(draft: WorkflowDraft): void {
  const { workflows, vars, settings } = draft;
  const names = workflows.map(({ name }) => name);
  for (const { at, name } of workflows.flatMap(({ steps }) => callsIn(steps))) {
    const unknown = unknownAmong('workflow', name, names);
    if (unknown) at.get('workflow').report(unknown);
    for (const [variable, value] of at.get('vars').entries) {
      const problem = unknownAmong('variable', variable, [...vars.keys()]);
      if (problem) value.report(`${problem} Declare it under "vars" at the top of the file.`);
    }
    const steps = workflows.find((each) => each.name === name)?.steps ?? [];
    if (settings.budget !== null && steps.some(({ uses }) => uses.agents.length + uses.models.length > 0)) {
      at.get('workflow').report(
        `The workflow ${name} uses models, and \`budget\` cannot bound what child runs spend together. Remove \`budget\`, or move those steps into this workflow.`,
      );
    }
  }
  const graph = workflows.map(({ name, steps }) => ({ name, dependsOn: callsIn(steps).map((call) => call.name) }));
  for (const cycle of findCycles(graph)) {
    const first = callsIn(workflows.find(({ name }) => name === cycle[0])?.steps ?? []);
    first
      .find(({ name }) => name === cycle[1])
      ?.at.get('workflow')
      .report(`These workflows would run each other without end: ${cycle.join(' → ')}. Remove one of the steps.`);
  }
}

/** The workflows that `steps` run, directly or not, each with the variables that its parents give it. */
export function childWorkflows(
  draft: WorkflowDraft,
  steps: readonly DraftStep[],
): { steps: DraftStep[]; given: string[] }[] {
  const found = new Map<string, { steps: DraftStep[]; given: string[] }>();
  const visit = (parent: readonly DraftStep[], inherited: readonly string[]): void => {
    for (const { at, name } of callsIn(parent)) {
      const given = [...new Set([...inherited, ...at.get('vars').keys])].sort();
      const child = draft.workflows.find((each) => each.name === name);
      const key = JSON.stringify([name, given]);
      if (!child || found.has(key)) continue;
      found.set(key, { steps: child.steps, given });
      visit(child.steps, given);
    }
  };
  visit(steps, []);
  return [...found.values()];
}
