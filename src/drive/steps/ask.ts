import { fillText } from '../workflow/templates.js';
import type { AskStep } from '../workflow/workflow.js';
import { type StepKind, failed, succeeded } from './step-kind.js';

const APPROVAL = /^(yes|y|ok|okay|approved?|lgtm|go ahead)[.!]?$/i;

/** Parks with its question, and completes with the answer. With `onFailure`, all but a plain yes asks for changes. */
export const kind: StepKind<AskStep> = {
  changesNothing: true,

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
