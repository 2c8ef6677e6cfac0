import { text } from '../../../config/fields.js';
import type { StepType } from './step-type.js';

export const verify: StepType = {
  keys: ['commands'],

  read(at, common, { uses }) {
    const commands = at
      .get('commands')
      .items()
      .flatMap((item) => {
        const command = item.required(text('a bash command'));
        if (command !== undefined) uses.commands.push({ at: item, command, optional: false });
        return command ?? [];
      });
    return { ...common, type: 'verify', commands: at.get('commands').present ? commands : null };
  },
};
