import { join } from 'node:path';
import { text } from '../../../config/parsing.js';
import { paragraphs } from '../../../models/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { OutsideFault } from '../../../system/index.js';
import { allowedActions } from '../../actions/policy.js';
import { type Keys, defaulted, readerOf, required, several } from '../../schema/keys.js';
import { scopePath, unknownAmong, whole } from '../../schema/value-fields.js';
import { fillText } from '../../templates/fill-templates.js';
import {
  type AttemptResult,
  type StepAttempt,
  type StepType,
  actionContext,
  describeAnswers,
  failed,
  guardScope,
  scopeOf,
  succeeded,
} from '../step-type.js';
import { findFlags } from './flags.js';
import { describeActions } from './prompts.js';
import { runRounds } from './rounds.js';
import { type DeliberateStep, type Deliberation, NeedsPerson } from './take-turn.js';
import { openTranscript } from './transcript.js';

const KEYS = {
  proposer: { description: 'The agent that proposes plans', holds: text("an agent's name"), required: true },
  critic: { description: 'Another agent, which judges them', holds: text("an agent's name"), required: true },
  task: required('What the plan is for', text('a task')),
  rounds: defaulted('How many plans an attempt may propose', whole(1, 100), 3),
  scope: several('What the plans may change', scopePath, "the work package's scope"),
} satisfies Keys;

export const deliberateStep: StepType<DeliberateStep> = {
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
    uses.anyAction = true;
    const rounds = read('rounds');
    const scope = at.get('scope').present ? read('scope') : null;
    if (!proposer || !critic || task === undefined) return null;
    return { ...common, proposer, critic, task, rounds, scope };
  },

  traits: ({ proposer, critic, task }) => ({
    written: { label: `Task for ${proposer.name} and ${critic.name}`, text: task },
  }),

  perform,
  guard: guardScope,
};

async function perform(attempt: StepAttempt<DeliberateStep>): Promise<AttemptResult> {
  const { context, step, state, signal } = attempt;
  const path = join(context.runDir, 'deliberations', `${step.name}.jsonl`);
  // An attempt that was cut short is begun again under its own number, and so finds its rounds.
  const transcript = await openTranscript(path, state.attempts, context.redactor);
  const task = await context.redactor.text(taskOf(attempt));
  const opening = { proposer: step.proposer.name, critic: step.critic.name, rounds: step.rounds, task };
  await transcript.add(transcript.events.length > 0 ? { type: 'resumed' } : { type: 'started', ...opening });

  const brief = paragraphs(task, await context.redactor.text(describeActions(allowedActions(context.workflow.policy))));
  const performed = await conclude({ ...attempt, brief, transcript, actions: actionContext(attempt) });
  const { failure, stop } = performed;
  const unfailed = stop?.status === 'parked' ? 'parked' : 'executed';
  const outcome = failure === null ? unfailed : signal.aborted ? 'timed-out' : 'failed';
  await transcript.add({ type: 'ended', outcome, reason: failure ?? stop?.reason ?? '' });
  return {
    ...performed,
    output: `The conversation is in ${path}\n${performed.output}`.trimEnd(),
    flags: findFlags(transcript.events, step.needs),
  };
}

/** A failure or a deadline is returned, not thrown, so that the flags are reported with it. */
async function conclude(deliberation: Deliberation): Promise<AttemptResult> {
  const { signal } = deliberation;
  try {
    const result = await runRounds(deliberation);
    if ('gaveUp' in result) return { ...failed(result.gaveUp), final: true };
    return { ...succeeded(result.output), stop: result.stop };
  } catch (thrown) {
    if (thrown instanceof OutsideFault) throw thrown;
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (error instanceof NeedsPerson) return { ...succeeded(''), stop: { status: 'parked', reason: error.message } };
    if (error instanceof StepFailure) return failed(error.message);
    throw error;
  }
}

function taskOf(attempt: StepAttempt<DeliberateStep>): string {
  const { step, state, values } = attempt;
  const scope = scopeOf(attempt);
  return paragraphs(
    fillText(step.task, values).trim(),
    scope !== null && `Only these may change: ${scope.join(', ')}`,
    step.needs.length > 0 && `The task is expected to need: ${step.needs.join(', ')}`,
    state.feedback !== null && `An earlier plan has run, and its work is in place. ${state.feedback}`,
    ...describeAnswers(state),
    state.reason !== null && `The last attempt's work is in place. It failed:\n${state.reason}`,
  );
}
