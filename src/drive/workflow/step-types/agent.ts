import { flag, text } from '../../../config/fields.js';
import { type Keys, defaulted, readerOf, required, several } from '../schema/keys.js';
import { unknownAmong } from '../schema/read-names.js';
import { scopePath } from '../schema/value-fields.js';
import type { StepType } from './step-type.js';

const KEYS = {
  agent: { description: 'The name of one of the `agents`', holds: text("an agent's name"), required: true },
  task: required('What it is asked to do', text('a task')),
  scope: several('The files and folders that it may change', scopePath),
  readOnly: defaulted('Only its output counts', flag, false),
} satisfies Keys;

export const agent: StepType = {
  description: 'A model or an agent CLI works in the sandbox',
  keys: KEYS,

  read(at, common, { agents, uses }) {
    const known = text("an agent's name", (name) => unknownAmong('agent', name, [...agents.keys()]));
    const name = at.get('agent').required(known);
    const declared = name === undefined ? undefined : agents.get(name);
    const read = readerOf(at, KEYS);
    const task = read('task');
    const scope = at.get('scope').present ? read('scope') : null;
    const readOnly = read('readOnly');
    if (readOnly && common.expectChange)
      at.get('readOnly').report('Its changes are dropped, so `expectChange` cannot hold. Keep one.');
    uses.texts.push(at.get('task'));
    if (declared) uses.agents.push(declared);
    if (!declared?.agent || task === undefined) return null;
    return {
      ...common,
      type: 'agent',
      agent: declared.agent,
      task,
      scope,
      readOnly,
      timeoutMs: common.timeoutMs ?? declared.timeoutMs,
    };
  },
};
