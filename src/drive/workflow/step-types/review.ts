import { text } from '../../../config/fields.js';
import { modelProblem } from '../../../config/config-schema.js';
import { type StepType, unprepared } from './step-type.js';

export const review: StepType = {
  keys: ['lenses', 'model'],

  read(at, common) {
    const lenses = at.get('lenses').present ? at.get('lenses').list(text("a lens's name")) : undefined;
    const models = at
      .get('model')
      .list(text('a model, as SPEC or LENS=SPEC', (flag) => modelProblem(flag.replace(/^[^:=]*=/, ''))));
    return { ...unprepared(at, common), type: 'review', lenses, models };
  },
};
