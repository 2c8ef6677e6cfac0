import type { Environment } from '../system/environment.js';
import { UserError } from '../system/errors.js';
import { type ModelSpec, modelName, requireSettings } from './model-spec.js';
import type { Model } from './model.js';
import { PROVIDERS } from './providers/providers.js';
import { RequestQueue } from './transport/request-queue.js';

export type OpenModel = (spec: ModelSpec) => Promise<Model>;

/** All the models that the returned function opens share one request queue. Opening sends no request. */
export function openModels({ env, cwd }: { env: Environment; cwd: string }): OpenModel {
  const queue = new RequestQueue();
  const opened = new Map<string, Promise<Model>>();

  async function open(spec: ModelSpec, name: string): Promise<Model> {
    const provider = PROVIDERS.get(spec.provider);
    if (!provider) throw new UserError(`"${name}" is not a model that can be asked. Name a provider.`);
    requireSettings(spec, env);
    return { name, ...(await provider.open({ name, model: spec.model, env, cwd, queue })) };
  }

  return (spec) => {
    const name = modelName(spec);
    const model = opened.get(name) ?? open(spec, name);
    opened.set(name, model);
    return model;
  };
}
