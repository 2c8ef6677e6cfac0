import { UserError } from '../system/errors.js';

/** An attempt, or a preparation, did not succeed. This is a result of the run, not a fault of the runner. */
export class StepFailure extends UserError {
  override name = 'StepFailure';
}
