import { isDeepStrictEqual } from 'node:util';
import type { ActionCall } from '../../sandbox/prepare/preparation.js';
import type { Redactor } from '../../system/redact.js';
import { clip } from '../../system/words.js';
import type { ActionContext } from '../actions/action.js';
import { checkAction } from '../actions/check-action.js';
import { mapTexts } from '../workflow/templates.js';
import type { PlanProposal } from './events.js';
import { maskTexts } from './mask-texts.js';

/** All that the policy and this machine have against a plan, without running any of it. */
export async function checkPlan(
  actions: readonly ActionCall[],
  { policy, env, shell, signal, images: run }: ActionContext,
  redactor: Redactor,
): Promise<PlanProposal['refusals']> {
  const earlier = run.all().map(({ tag }): ActionCall => ({ type: 'docker.build', params: { image_tag: tag } }));

  async function problemsOf(call: ActionCall): Promise<string[]> {
    // The usual refusal lists every handler, allowed or not.
    if (!policy.actions.has(call.type)) return ['This is refused: it is not one of the allowed actions.'];
    // What runs has to be what was saved, and what the critic saw.
    if (!isDeepStrictEqual(call, await maskTexts(call, redactor)))
      return ['It seems to hold a secret. Leave that out.'];
    // A plan has no templates, and the check would pass over a parameter that seemed to hold one.
    const plain = { ...call, params: mapTexts(call.params, (text) => text.replace(/\{(?=\{)/g, '{_')) };
    const problems = await checkAction(plain, policy, { env, root: shell.workspace, signal, earlier });
    earlier.push(plain);
    return problems.map(({ param, message }) => (param.length > 0 ? `${param.join('.')}: ${message}` : message));
  }

  const refusals = [];
  for (const [action, call] of actions.entries()) {
    for (const problem of await problemsOf(call))
      refusals.push({ action, message: `Action ${action + 1} (${clip(call.type, 60)}): ${problem}` });
  }
  return refusals;
}
