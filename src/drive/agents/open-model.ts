import { type Model, type ModelSpec, openModels, waitingForOutages } from '../../models/index.js';
import { type Patience, secondsToWait } from '../../system/index.js';
import type { AgentAttempt } from './agent-kind.js';

/** An API model, held to the budget, that waits out an outage, and says so in the step's log. */
export async function openAgentModel(spec: ModelSpec, run: AgentAttempt): Promise<Model> {
  const model = await openModels({ env: run.env, cwd: run.startDir })(spec);
  return run.meter.watch(waitingForOutages(model, modelPatience(run)));
}

export function modelPatience({ env, log, signal }: Pick<AgentAttempt, 'env' | 'log' | 'signal'>): Patience {
  return { seconds: secondsToWait('model', env), signal, onWait: (text) => log(`${text}\n`) };
}
