import { text } from '../../../config/fields.js';
import type { Keys } from '../schema/keys.js';
import type { StepType } from './step-type.js';

const KEYS = {
  commands: {
    description: 'Bash commands that must all pass',
    holds: text('a bash command'),
    list: true,
    unset: "the config's `verify`, else the usual test command",
  },
} satisfies Keys;

export const verify: StepType = {
  description: "Runs the repository's tests. With nothing to run it fails",
  keys: KEYS,

  read(at, common, { uses }) {
    const commands = at
      .get('commands')
      .items()
      .flatMap((item) => {
        const command = item.required(KEYS.commands.holds);
        if (command !== undefined) uses.commands.push({ at: item, command, optional: false });
        return command ?? [];
      });
    return { ...common, type: 'verify', commands: at.get('commands').present ? commands : null };
  },
};
