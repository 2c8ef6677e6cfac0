import type { Policy } from '../../action.js';
import { containerRun } from '../container-run.js';

export interface ComposeLimits {
  allowed: string[];
  pull: boolean;
  network: boolean;
}

/** A Compose file is held to these keys of the policy's `container.run`. Null if the policy has no such entry. */
export function composeLimits(policy: Policy): ComposeLimits | null {
  const limits = policy.actions.get(containerRun.type)?.limits;
  if (!limits) return null;
  return { allowed: limits.allowed_images as string[], pull: limits.pull === true, network: limits.network === true };
}
