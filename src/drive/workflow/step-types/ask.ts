import { text } from '../../../config/fields.js';
import { type Keys, required } from '../schema/keys.js';
import { type StepType, unprepared } from './step-type.js';

const KEYS = {
  question: required('What the person is asked', text('a question')),
} satisfies Keys;

export const ask: StepType = {
  description: 'Parks the run until a person answers. Its output is the answer',
  keys: KEYS,

  read(at, common, { uses }) {
    const question = KEYS.question.read(at.get('question'));
    uses.texts.push(at.get('question'));
    return question === undefined ? null : { ...unprepared(at, common), type: 'ask', question };
  },
};
