import { text } from '../../../config/fields.js';
import { unknownAmong } from '../schema/read-names.js';
import type { StepType } from './step-type.js';

export const agent: StepType = {
  keys: ['agent', 'task'],

  read(at, common, { agents, uses }) {
    const known = text("an agent's name", (name) => unknownAmong('agent', name, [...agents.keys()]));
    const name = at.get('agent').required(known);
    const declared = name === undefined ? undefined : agents.get(name);
    const task = at.get('task').required(text('a task'));
    uses.texts.push(at.get('task'));
    if (declared) uses.agents.push(declared);
    if (!declared?.agent || task === undefined) return null;
    return { ...common, type: 'agent', agent: declared.agent, task, timeoutMs: common.timeoutMs ?? declared.timeoutMs };
  },
};
