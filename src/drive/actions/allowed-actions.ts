import type { Policy } from './action.js';

export interface AllowedAction {
  type: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
  /** What the policy says of it, on one line. May be empty. */
  limits: string;
}

/** These say how the runner reaches a service. A model has no use for them, and a URL may hold a secret. */
const PRIVATE = new Set(['endpoint', 'api_key_env']);

/** What a model may be told of: each is allowed, and has a handler. */
export function allowedActions(policy: Policy): AllowedAction[] {
  return [...policy.actions].map(([type, { description, parameters, limits }]) => ({
    type,
    description,
    parameters,
    limits: Object.entries(limits)
      .filter(([key, value]) => value !== undefined && !PRIVATE.has(key))
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
      .join('; '),
  }));
}

/** A tool's name cannot hold a dot. */
export function toolName(type: string): string {
  return type.replace(/\W/g, '_');
}
