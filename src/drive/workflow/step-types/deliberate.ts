import { convert, text } from '../../../config/fields.js';
import { scopeProblem, tidyScope } from '../../guard/scope.js';
import { unknownAmong } from '../schema/read-names.js';
import { unfilled, whole } from '../schema/value-fields.js';
import type { Agent, CommonStep } from '../workflow.js';
import type { StepType } from './step-type.js';

export interface DeliberateStep extends CommonStep {
  type: 'deliberate';
  proposer: Agent;
  critic: Agent;
  task: string;
  /** How many plans an attempt may propose. */
  rounds: number;
  /** What its plans may change. With none, the work package's scope; with neither, whatever is not denied. */
  scope: string[] | null;
}

const DEFAULT_ROUNDS = 3;

export const deliberate: StepType = {
  keys: ['proposer', 'critic', 'task', 'rounds', 'scope'],

  read(at, common, { agents, uses }) {
    const known = text("an agent's name", (name) => unknownAmong('agent', name, [...agents.keys()]));
    const [proposer, critic] = ['proposer', 'critic'].map((key) => {
      const declared = agents.get(at.get(key).required(known) ?? '');
      if (declared) uses.agents.push(declared);
      return declared?.agent;
    });
    if (critic && critic === proposer) at.get('critic').report('An agent cannot be its own critic. Name another.');
    const task = at.get('task').required(text('a task'));
    uses.texts.push(at.get('task'));
    const rounds = at.get('rounds').optional(whole(1, 100)) ?? DEFAULT_ROUNDS;
    const path = text('a path', (written) => unfilled(written) ?? scopeProblem(written));
    const scope = at.get('scope').present ? at.get('scope').list(convert(path, tidyScope)) : null;
    if (!proposer || !critic || task === undefined) return null;
    return { ...common, type: 'deliberate', proposer, critic, task, rounds, scope };
  },
};
