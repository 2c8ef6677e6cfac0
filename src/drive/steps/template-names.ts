// What templates and expressions can name. The check and the run both go by these tables.
import { answersOf, itemResults } from '../journal/items.js';
import type { StepState } from '../journal/state.js';
import type { JsonSchema } from '../schema/workflow.js';
import type { StepContext } from './step-type.js';
import { describePackage } from './work-package.js';

interface Name<Source> {
  /** What the check knows of its value. */
  schema: JsonSchema;
  value(source: Source): unknown;
}

export const TEXT = { type: 'string' };

const text = <Source>(value: (source: Source) => string | null | undefined): Name<Source> => ({
  schema: TEXT,
  value: (source) => value(source) ?? '',
});

export function objectWith(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, additionalProperties: false };
}

/** `run.NAME` */
export const RUN_NAMES: Record<string, Name<StepContext>> = {
  id: text(({ runId }) => runId),
  memory: text(({ memory }) => memory.text),
  package: text(({ state }) => state.package && describePackage(state.package)),
  requests: text(({ state }) => [...state.steps.values()].flatMap(({ requests }) => requests).join('\n\n')),
};

/** `delivery.NAME` */
export const DELIVERY_NAMES: Record<string, Name<StepContext>> = {
  commit: text(({ state }) => state.delivery?.commit),
  branch: text(({ state }) => state.delivery?.branch),
  url: text(({ state }) => state.delivery?.url),
};

/** `steps.STEP.NAME` */
export const STEP_NAMES: Record<string, Name<StepState>> = {
  // A skipped step may still have the output of an earlier round.
  output: text(({ status, output }) => (status === 'skipped' ? '' : output)),
  json: { schema: {}, value: ({ loop, json }) => (loop ? itemResults(loop) : (json ?? null)) },
  status: text(({ status }) => status),
  reason: text(({ reason }) => reason),
  answer: text(({ answers }) => answers.at(-1)?.answer),
  answers: {
    schema: { type: 'array', items: objectWith({ question: TEXT, by: TEXT, answer: TEXT }) },
    value: (step) =>
      [...step.earlierAnswers, ...answersOf(step)].map(({ question, by, answer }) => ({ question, by, answer })),
  },
};
