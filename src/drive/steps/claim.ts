import { text } from '../../config/parsing.js';
import { clip } from '../../system/index.js';
import { type Keys, required } from '../schema/keys.js';
import type { CommonStep } from '../schema/workflow.js';
import { fillText } from '../templates/fill-templates.js';
import { objectWith } from './template-names.js';
import {
  type AttemptResult,
  type StepAttempt,
  type StepType,
  failed,
  succeeded,
  withoutPreparations,
} from './step-type.js';

interface ClaimStep extends CommonStep {
  key: string;
}

const KEYS = {
  key: required('What names the task, such as `issue-{{issue}}`. Case and spacing do not count', text("a task's name")),
} satisfies Keys;

/** For an `always` step, which runs even if another run has the task. */
const OUTCOME = objectWith({ claimed: { type: 'boolean' } });

/** Trouble with the memory is a `UserError`, which leaves the run resumable: no work starts on an unclaimed task. */
export const claimStep: StepType<ClaimStep> = {
  description: 'Claims a task for this run. If another run has it, this one ends as completed',
  keys: KEYS,

  read(at, common, { uses }) {
    const key = KEYS.key.read(at.get('key'));
    uses.texts.push(at.get('key'));
    return key === undefined ? null : { ...withoutPreparations(at, common), key };
  },

  traits: ({ key }) => ({ written: { label: 'Claims', text: key }, changes: 'none', claims: true, json: OUTCOME }),

  async perform(attempt) {
    const { step, values } = attempt;
    const key = fillText(step.key, values).trim();
    if (key === '')
      return { ...failed(`The key ${step.key} is empty, so it names no task. Give it a value.`), final: true };
    return claimTask(attempt, key);
  },
};

export async function claimTask({ context, log }: StepAttempt, key: string): Promise<AttemptResult> {
  const refusal = await context.memory.claim(key);
  log(`${refusal ?? `Claimed ${clip(key, 200)}`}\n`);
  if (refusal === null) return { ...succeeded(key), json: { claimed: true } };
  return { ...succeeded(refusal), json: { claimed: false }, stop: { status: 'completed', reason: refusal } };
}
