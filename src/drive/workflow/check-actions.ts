import type { ActionCall } from '../../sandbox/prepare/preparation.js';
import type { CheckContext } from '../actions/action.js';
import { checkAction } from '../actions/check-action.js';
import { ancestorsOf } from './dependencies.js';
import { replaceTemplates } from './find-templates.js';
import { type WorkflowDraft, preparationsOf } from './schema/read-draft.js';
import type { DraftStep } from './schema/read-steps.js';
import type { Uses } from './schema/uses.js';
import { mapTexts } from './templates.js';
import type { TemplateValues } from './workflow.js';

/** Checks the parameters of every call in the file, and that this machine can make the calls that `chosen` makes. */
export async function checkActions(
  draft: WorkflowDraft,
  chosen: readonly DraftStep[],
  vars: TemplateValues,
  machine: Omit<CheckContext, 'earlier'>,
): Promise<void> {
  // Variables are known already, so a parameter that holds only those need not wait for the run to be checked.
  const known = (text: string): string => replaceTemplates(text, (name) => vars.get(name) ?? `{{${name}}}`);
  const filled = ({ type, params }: ActionCall): ActionCall => ({ type, params: mapTexts(params, known) });
  const running = new Set([...preparationsOf(draft, chosen), ...chosen].map(({ uses }) => uses));

  const check = async (uses: Uses, before: readonly { uses: Uses }[]): Promise<void> => {
    const earlier = before.flatMap((part) => part.uses.actions.map(({ call }) => filled(call)));
    for (const { at, call } of uses.actions) {
      if (!draft.settles(call.type) || !draft.policy.actions.has(call.type)) continue;
      for (const { param, message } of await checkAction(filled(call), draft.policy, { ...machine, earlier })) {
        if (param.length > 0) at.get('params', ...param).report(message);
        // An allowed call with sound parameters can only lack something of the machine's, such as an engine.
        else if (running.has(uses)) at.get('action').report(message);
      }
    }
  };

  for (const [i, { uses }] of draft.preparations.entries()) await check(uses, draft.preparations.slice(0, i));
  for (const { steps } of draft.workflows) {
    const values = steps.map(({ value }) => value);
    for (const step of steps.filter(({ uses }) => uses.actions.length > 0)) {
      const ancestors = ancestorsOf(step.value, values).flatMap((name) =>
        steps.filter(({ value }) => value.name === name),
      );
      await check(step.uses, [...preparationsOf(draft, [step, ...ancestors]), ...ancestors]);
    }
  }
}
