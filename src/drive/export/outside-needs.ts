import type { Policy } from '../actions/action.js';
import { actionTraits } from '../actions/all-actions.js';
import type { Uses } from '../schema/uses.js';

/** What the job of a step must have for its outside actions. */
export interface OutsideNeeds {
  permissions: Record<string, 'read' | 'write'>;
  secrets: string[];
}

export function outsideNeeds({ actions, needs, anyAction }: Uses, policy: Policy): OutsideNeeds {
  const offered = anyAction ? [...policy.actions.keys()] : needs.map(({ type }) => type);
  const calls = [
    ...offered.filter((type) => actionTraits(type).outside?.forModels).map((type) => ({ type, params: null })),
    ...actions.map(({ call }) => call),
  ];
  const found: OutsideNeeds = { permissions: {}, secrets: [] };
  for (const { type, params } of calls) {
    const { outside } = actionTraits(type);
    // Only a step's own call can write, and that comes last.
    Object.assign(found.permissions, outside?.permissions?.(params));
    found.secrets.push(...(outside?.secrets?.(params, policy.actions.get(type)?.limits ?? {}) ?? []));
  }
  return found;
}
