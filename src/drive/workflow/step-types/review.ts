import * as z from 'zod/mini';
import { text } from '../../../config/fields.js';
import { modelProblem } from '../../../config/config-schema.js';
import { type Keys, readerOf, several } from '../schema/keys.js';
import { type StepType, unprepared } from './step-type.js';

const model = text('a model, as SPEC or LENS=SPEC', (flag) => modelProblem(flag.replace(/^[^:=]*=/, ''))).check(
  z.meta({ modelSpec: true }),
);

const KEYS = {
  lenses: several('The lenses to run', text("a lens's name"), "the config's"),
  model: several('`SPEC` or `LENS=SPEC`', model, "the config's `models`, else `auto`"),
} satisfies Keys;

export const review: StepType = {
  description: "Reviews the run's diff, and fails on a blocker",
  keys: KEYS,

  read(at, common) {
    const read = readerOf(at, KEYS);
    const lenses = at.get('lenses').present ? read('lenses') : undefined;
    const models = read('model');
    return { ...unprepared(at, common), type: 'review', lenses, models };
  },
};
