import type { Environment } from '../../system/environment.js';
import type { ActionCall } from '../actions/action.js';
import { checkAction } from '../actions/check-action.js';
import { ancestorsOf } from './dependencies.js';
import { replaceTemplates } from './find-templates.js';
import type { Draft } from './schema/read-file.js';
import type { StepPart } from './schema/read-steps.js';
import type { Uses } from './schema/uses.js';
import { mapTexts } from './templates.js';
import type { TemplateValues } from './workflow.js';

interface Machine {
  env: Environment;
  root: string;
  signal: AbortSignal;
}

/** Checks the calls of one workflow, and of the file's preparations, against the policy and this machine. */
export async function checkActions(
  draft: Draft,
  steps: readonly StepPart[],
  vars: TemplateValues,
  machine: Machine,
): Promise<void> {
  // Variables are known already, so a parameter that holds only those need not wait for the run to be checked.
  const known = (text: string): string => replaceTemplates(text, (name) => vars.get(name) ?? `{{${name}}}`);
  const filled = ({ type, params }: ActionCall): ActionCall => ({ type, params: mapTexts(params, known) });
  const check = async ({ actions }: Uses, before: readonly { uses: Uses }[]): Promise<void> => {
    for (const { at, call } of actions.filter((action) => draft.settles(action.call.type))) {
      const earlier = before.flatMap(({ uses }) => uses.actions.map((action) => filled(action.call)));
      for (const { param, message } of await checkAction(filled(call), draft.policy, { ...machine, earlier })) {
        (param.length > 0 ? at.get('params', ...param) : at.get('action')).report(message);
      }
    }
  };

  for (const [i, { uses }] of draft.preparations.entries()) await check(uses, draft.preparations.slice(0, i));
  const values = steps.map(({ value }) => value);
  for (const { uses, value } of steps.filter((step) => step.uses.actions.length > 0)) {
    const ancestors = ancestorsOf(value, values).flatMap((name) => steps.filter((step) => step.value.name === name));
    const prepared = new Set([value, ...ancestors.map((step) => step.value)].flatMap(({ prepare }) => prepare));
    await check(uses, [...draft.preparations.filter((one) => prepared.has(one.value.name)), ...ancestors]);
  }
}
