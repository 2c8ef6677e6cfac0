import { text } from '../../../config/fields.js';
import { type Keys, defaulted, readerOf, required, several } from '../schema/keys.js';
import { unknownAmong } from '../schema/read-names.js';
import { scopePath, whole } from '../schema/value-fields.js';
import type { WorkflowAgent, CommonStep } from '../workflow.js';
import type { StepType } from './step-type.js';

export interface DeliberateStep extends CommonStep {
  type: 'deliberate';
  proposer: WorkflowAgent;
  critic: WorkflowAgent;
  task: string;
  /** How many plans an attempt may propose. */
  rounds: number;
  /** What its plans may change. With none, the work package's scope; with neither, whatever is not denied. */
  scope: string[] | null;
}

const KEYS = {
  proposer: { description: 'The agent that proposes plans', holds: text("an agent's name"), required: true },
  critic: { description: 'Another agent, which judges them', holds: text("an agent's name"), required: true },
  task: required('What the plan is for', text('a task')),
  rounds: defaulted('How many plans an attempt may propose', whole(1, 100), 3),
  scope: several('What the plans may change', scopePath, "the work package's scope"),
} satisfies Keys;

export const deliberate: StepType = {
  description: 'A proposer and a critic agree on a plan of actions, which the runner performs',
  keys: KEYS,

  read(at, common, { agents, uses }) {
    const known = text("an agent's name", (name) => unknownAmong('agent', name, [...agents.keys()]));
    const [proposer, critic] = ['proposer', 'critic'].map((key) => {
      const declared = agents.get(at.get(key).required(known) ?? '');
      if (declared) uses.agents.push(declared);
      return declared?.agent;
    });
    if (critic && critic === proposer) at.get('critic').report('An agent cannot be its own critic. Name another.');
    const read = readerOf(at, KEYS);
    const task = read('task');
    uses.texts.push(at.get('task'));
    const rounds = read('rounds');
    const scope = at.get('scope').present ? read('scope') : null;
    if (!proposer || !critic || task === undefined) return null;
    return { ...common, type: 'deliberate', proposer, critic, task, rounds, scope };
  },
};
