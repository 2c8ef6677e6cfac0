import { UserError } from '../system/index.js';

/** Work in a sandbox, such as a step or a preparation, did not succeed. That is a result, not a fault of the runner. */
export class StepFailure extends UserError {
  override name = 'StepFailure';
}

/** A command was ended because it used too much of the machine. The message names what, and the limit. */
export class LimitExceeded extends StepFailure {
  override name = 'LimitExceeded';
}

/** A service was never ready, or ended while it was needed. The message has the end of its log. */
export class ServiceFailure extends StepFailure {
  override name = 'ServiceFailure';
}

/** Another attempt could do harm, so the step gets none. */
export class FinalFailure extends StepFailure {
  override name = 'FinalFailure';
}
