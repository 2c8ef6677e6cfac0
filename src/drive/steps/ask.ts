import { text } from '../../config/parsing.js';
import { type Keys, optional, required } from '../schema/keys.js';
import { patience } from '../schema/value-fields.js';
import type { CommonStep } from '../schema/workflow.js';
import { fillText } from '../templates/fill-templates.js';
import { type StepType, failed, succeeded, withoutPreparations } from './step-type.js';

export const APPROVAL = /^(yes|y|ok|okay|approved?|lgtm|go ahead)[.!]?$/i;

interface AskStep extends CommonStep {
  question: string;
  answerWithinMs: number | undefined;
}

const KEYS = {
  question: required('What the person is asked', text('a question')),
  answerWithinMs: optional('How long the question stays open. After that the run fails', patience, 'from `swarm`'),
} satisfies Keys;

/** Parks with its question, and completes with the answer. With `onFailure`, all but a plain yes asks for changes. */
export const askStep: StepType<AskStep> = {
  description: 'Parks the run until a person answers. Its output is the answer',
  keys: KEYS,

  read(at, common, { uses }) {
    const question = KEYS.question.read(at.get('question'));
    const answerWithinMs = KEYS.answerWithinMs.read(at.get('answerWithinMs'));
    uses.texts.push(at.get('question'));
    return question === undefined ? null : { ...withoutPreparations(at, common), question, answerWithinMs };
  },

  traits: ({ answerWithinMs }) => ({ changes: 'none', waitsForPerson: true, answerWithinMs }),

  async perform({ step, state, values }) {
    const given = state.answered ? state.answers.at(-1) : undefined;
    const how = step.onFailure
      ? '\n\nAnswer "yes" to go on. Any other answer is passed on as a request for changes.'
      : '';
    if (!given) return { ...succeeded(''), stop: { status: 'parked', reason: fillText(step.question, values) + how } };
    if (step.onFailure === null || APPROVAL.test(given.answer.trim())) return succeeded(given.answer);
    return {
      ...failed(`${given.by} asks for changes:\n${given.answer}`),
      output: given.answer,
      final: true,
      byPerson: true,
    };
  },
};
