import { setSecret } from '@actions/core';
import { UserError, createRedactor, messageOf, plainMessage, unknownName, watchMadeSecrets } from '../system/index.js';
import { aggregateEvent } from './aggregate-event.js';
import type { ActionJob } from './read-event.js';
import { type Inputs, readInputs, withSecrets } from './read-inputs.js';
import { reviewEvent } from './review-event.js';
import { showFailure } from './show-outcome.js';

const MODES = new Map<string, (job: ActionJob, inputs: Inputs) => Promise<void>>([
  ['review', reviewEvent],
  ['aggregate', aggregateEvent],
  ['drive', async (job, inputs) => (await import('./drive-event.js')).driveEvent(job, inputs)],
]);

/** Runs the step. Whatever goes wrong becomes the verdict or status `error`, and a failed job. */
export async function runAction(job: ActionJob): Promise<void> {
  const env = withSecrets(job.env);
  let show = showFailure;
  try {
    const inputs = readInputs();
    if (inputs.mode === 'drive') show = (await import('./show-tick.js')).showTickFailure;
    const run = MODES.get(inputs.mode);
    if (!run) throw new UserError(unknownName('mode', inputs.mode, [...MODES.keys()]));
    await watchMadeSecrets(setSecret, () => run({ ...job, env }, inputs));
  } catch (error) {
    await show(await createRedactor(env).text(describe(error)), env);
  }
}

function describe(error: unknown): string {
  const detail = (error instanceof Error && error.stack) || messageOf(error);
  return plainMessage(error) ?? `review-swarm failed unexpectedly. Please report this.\n${detail}`;
}
