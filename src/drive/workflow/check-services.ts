import type { CheckContext } from '../actions/action.js';
import { checkCompose } from '../actions/container/compose/check-compose.js';
import { ancestorsOf } from '../schema/dependencies.js';
import { type WorkflowDraft, preparationsOf } from './read-draft.js';
import type { DraftStep } from './read-steps.js';

/** Each service that any of `steps` gets, with the first step that does. */
export function servicesOf(
  draft: WorkflowDraft,
  steps: readonly DraftStep[],
): (WorkflowDraft['services'][number] & { first: DraftStep })[] {
  return draft.services.flatMap((service) => {
    const first = steps.find(({ value, step }) => (step ?? value).services.includes(service.value.name));
    return first ? { ...service, first } : [];
  });
}

/** Reports what this machine lacks to run the Compose files of `steps`, and what the policy refuses in them today. */
export async function checkComposeFiles(
  draft: WorkflowDraft,
  steps: readonly DraftStep[],
  machine: Omit<CheckContext, 'earlier'>,
): Promise<void> {
  for (const { at, value, first } of servicesOf(draft, steps)) {
    if (!('compose' in value)) continue;
    // An exported job checks only its own step.
    const all = draft.workflows.find((workflow) => workflow.steps.includes(first))?.steps ?? steps;
    const names = ancestorsOf(
      first.value,
      all.map((step) => step.value),
    );
    const ancestors = all.filter((step) => names.includes(step.value.name));
    const before = [...preparationsOf(draft, [first, ...ancestors]), ...ancestors];
    const earlier = before.flatMap(({ uses }) => uses.actions.map(({ call }) => call));
    const { isolation } = draft.settings.sandbox;
    const context = { ...machine, earlier, isolation, policy: draft.policy, mayBeWritten: before.length > 0 };
    for (const message of await checkCompose(value, context)) at.get('compose').report(message);
  }
}
