import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import * as z from 'zod/mini';
import { resolveInside } from '../../sandbox/index.js';
import { plural } from '../../system/index.js';
import { NEEDS_HUMAN } from '../guard/scope.js';
import { type Keys, defaulted } from '../schema/keys.js';
import { whole } from '../schema/value-fields.js';
import { AGENT_KEYS, type AgentStep, agentStep } from './agent.js';
import { type StepAttempt, type StepType, failed, succeeded } from './step-type.js';

interface ClarifyStep extends AgentStep {
  rounds: number;
}

const KEYS = {
  agent: AGENT_KEYS.agent,
  task: { ...AGENT_KEYS.task, description: 'What it is to judge, and how' },
  rounds: defaulted('How often it may ask. If the task is still unclear then, the step fails', whole(1, 20), 3),
} satisfies Keys;

const SCHEMA = {
  type: 'object',
  required: ['clear'],
  properties: {
    clear: { type: 'boolean', description: 'True only if no question is left' },
    questions: {
      type: 'array',
      items: { type: 'string' },
      maxItems: 10,
      description: 'For the person who set the task',
    },
  },
};
const replySchema = z.object({ clear: z.boolean(), questions: z._default(z.array(z.string()), []) });
const UNREADABLE = { clear: false };
const NO_QUESTIONS =
  'The clarifier gave no question that could be read. What should change, and how would you check it?';

/** The count is of this round's answers, so `drive retry` allows as many again. The agent is told the earlier ones too. */
export const clarifyStep: StepType<ClarifyStep> = {
  ...agentStep,
  description: 'An agent [asks a person](team.md#questions) until the task is clear. Its `answers` are theirs',
  keys: KEYS,

  read(at, common, file) {
    const step = agentStep.read(at, common, file);
    const rounds = KEYS.rounds.read(at.get('rounds'));
    return step && { ...step, rounds, readOnly: true, output: { schema: SCHEMA, fallback: UNREADABLE } };
  },

  traits: (step) => ({ ...agentStep.traits(step), json: null, waitsForPerson: true }),

  async perform(attempt) {
    const { step, state } = attempt;
    const result = await agentStep.perform(attempt);
    if (result.failure !== null || (result.stop && result.stop.status !== 'parked')) return result;
    const questions = result.stop?.reason ?? openQuestions(result.json);
    const isLast = state.answers.length >= step.rounds;
    // The runner would park for a question in that file, however many rounds there have been.
    const hasWritten = isLast && (await dropWrittenQuestion(attempt));
    if (questions === null && !hasWritten) return { ...succeeded('The task is clear.'), ran: result.ran };
    if (!isLast) {
      const reason = `The task is not clear yet (round ${state.answers.length + 1} of ${step.rounds}).\n\n${questions}`;
      return { ...result, stop: { status: 'parked', reason } };
    }
    const why = `The task is still unclear after ${plural(step.rounds, 'round')} of questions, so nothing was planned.`;
    const cure = 'Rewrite the task and start anew, or retry the run to be asked again.';
    return { ...failed(`${why} ${cure}\n\n${questions ?? NO_QUESTIONS}`), ran: result.ran, final: true };
  },
};

/** Null only for a reply that says the task is clear, and asks nothing. */
function openQuestions(json: unknown): string | null {
  const { clear, questions } = replySchema.parse(json);
  const asked = questions.flatMap((question) => question.trim() || []);
  if (asked.length === 0) return clear ? null : NO_QUESTIONS;
  return asked.map((question, i) => `${i + 1}. ${question}`).join('\n');
}

async function dropWrittenQuestion({ sandbox }: StepAttempt): Promise<boolean> {
  const file = await resolveInside(sandbox.workspace, NEEDS_HUMAN);
  const isThere = existsSync(file);
  await rm(file, { force: true, recursive: true });
  return isThere;
}
