import { UserError } from '../system/index.js';

/** Work in a sandbox, such as a step or a preparation, did not succeed. That is a result, not a fault of the runner. */
export class StepFailure extends UserError {
  override name = 'StepFailure';
}
