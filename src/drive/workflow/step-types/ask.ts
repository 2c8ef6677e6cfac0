import { text } from '../../../config/fields.js';
import { type StepType, unprepared } from './step-type.js';

export const ask: StepType = {
  keys: ['question'],

  read(at, common, { uses }) {
    const question = at.get('question').required(text('a question'));
    uses.texts.push(at.get('question'));
    return question === undefined ? null : { ...unprepared(at, common), type: 'ask', question };
  },
};
