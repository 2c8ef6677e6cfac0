import { convert, flag, text } from '../../../config/fields.js';
import { scopeProblem, tidyScope } from '../../guard/scope.js';
import { unknownAmong } from '../schema/read-names.js';
import { unfilled } from '../schema/value-fields.js';
import type { StepType } from './step-type.js';

export const agent: StepType = {
  keys: ['agent', 'task', 'scope', 'readOnly'],

  read(at, common, { agents, uses }) {
    const known = text("an agent's name", (name) => unknownAmong('agent', name, [...agents.keys()]));
    const name = at.get('agent').required(known);
    const declared = name === undefined ? undefined : agents.get(name);
    const task = at.get('task').required(text('a task'));
    const paths = at.get('scope').list(
      convert(
        text('a path', (path) => unfilled(path) ?? scopeProblem(path)),
        tidyScope,
      ),
    );
    const scope = at.get('scope').present ? paths : null;
    const readOnly = at.get('readOnly').optional(flag) ?? false;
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
