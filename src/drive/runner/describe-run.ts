import { type Environment, clip, createRedactor } from '../../system/index.js';
import type { Journal } from '../journal/journal.js';
import type { Workflow } from '../schema/workflow.js';

const LONGEST_TEXT = 10_000;

/** Journals the budget and what each step does, once. Only now are the secrets known that have to be masked. */
export async function describeRun(journal: Journal, workflow: Workflow, env: Environment): Promise<void> {
  if (journal.state.isDescribed) return;
  const redactor = createRedactor({ ...workflow.vars, ...env });
  const mask = async (text: string): Promise<string> => clip(await redactor.text(text), LONGEST_TEXT);
  const steps = workflow.steps.map(
    async ({ name, type, traits: { written, isAgent }, verification, when, forEach }) => ({
      name,
      type,
      isAgent,
      written: written && { label: await mask(written.label), text: await mask(written.text) },
      verification: verification && (await mask(`${verification.type}: ${verification.value}`)),
      when: when ? await mask(when.text) : undefined,
      forEach: forEach && !Array.isArray(forEach.list) ? await mask(forEach.list.text) : undefined,
    }),
  );
  await journal.append({ type: 'described', budget: workflow.budget, steps: await Promise.all(steps) });
}
