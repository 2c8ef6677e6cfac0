import { parseModelSpec } from '../../models/index.js';
import { agentKindOf } from '../agents/all-agents.js';
import { type Keys, required } from '../schema/keys.js';
import type { Uses } from '../schema/uses.js';
import { whole } from '../schema/value-fields.js';
import type { YamlNode } from '../schema/yaml-node.js';

export const BUDGET_KEYS = {
  tokens: required('Tokens for the whole run. When they are used up, the run parks', whole(1, 1e12, 'tokens')),
} satisfies Keys;

/** In tokens. Null if the file sets none. */
export function readBudget(at: YamlNode): number | null {
  return at.mapping(Object.keys(BUDGET_KEYS)) ? (BUDGET_KEYS.tokens.read(at.get('tokens')) ?? null) : null;
}

/** Names the agents that a budget cannot hold to account. */
export function budgetNotices(budget: number | null, steps: readonly { uses: Uses }[]): string[] {
  if (budget === null) return [];
  const agents = new Set(steps.flatMap(({ uses }) => uses.agents.flatMap(({ agent }) => agent ?? [])));
  return [...agents].flatMap(({ name, model }) => {
    const gap = agentKindOf(parseModelSpec(model)).budgetGap;
    return gap === undefined ? [] : `\`budget\` does not fully cover the agent ${name}: ${gap}`;
  });
}
