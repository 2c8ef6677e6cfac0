import type { Tool } from '../../models/model.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { clip } from '../../system/words.js';
import type { ActionContext } from '../actions/action.js';
import { allowedActions, toolName } from '../actions/allowed-actions.js';
import { runAction } from '../actions/run-action.js';
import type { Speaker } from './events.js';
import type { Transcript } from './open-transcript.js';

const WEB_ACTIONS = ['web.fetch', 'web.search'];
const SAVED_CHARACTERS = 128_000;

/** The permitted web actions, less `save_to`: only an approved plan writes. Each call is saved. */
export function lookupTools(role: Speaker, context: ActionContext, transcript: Transcript): Tool[] {
  const allowed = allowedActions(context.policy).filter(({ type }) => context.network && WEB_ACTIONS.includes(type));
  return allowed.map(({ type, description, limits, parameters }) => {
    const { save_to: _, ...properties } = parameters.properties as Record<string, unknown>;
    return {
      name: toolName(type),
      description: `${type === 'web.fetch' ? 'Gets a URL, and gives its text.' : description} ${limits}`.trim(),
      parameters: { ...parameters, properties },
      async run(input) {
        const call = { type, params: { ...(input as Record<string, unknown>) } };
        const save = (ok: boolean, output: string): Promise<void> =>
          transcript.add({ type: 'lookup', role, call, ok, output: clip(output, SAVED_CHARACTERS) });
        try {
          if ((call.params.save_to ?? null) !== null) throw new StepFailure('Only a plan may use save_to.');
          const { output } = await runAction(call, context);
          await save(true, output);
          return output;
        } catch (error) {
          if (error instanceof StepFailure && !context.signal.aborted) await save(false, error.message);
          throw error;
        }
      },
    };
  });
}
