import { text } from '../../config/parsing.js';
import { BREADTH } from './action.js';
import { type Action, defineAction } from './define-action.js';
import { choiceParameter, textParameter, withDefault } from './parameters.js';

export const jobStop: Action = defineAction({
  type: 'job.stop',
  description: 'Ends the whole run.',
  confined: true,
  traits: { breadth: BREADTH.stops },
  parameters: {
    reason: textParameter('Why the run ends', text('a reason')),
    status: withDefault(choiceParameter('How it ends', ['completed', 'failed', 'parked'] as const), 'completed'),
  },
  limits: {},
  run: async ({ reason, status }) => ({ output: reason, stop: { status, reason } }),
});
