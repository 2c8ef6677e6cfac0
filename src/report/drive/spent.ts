import { plural, withCommas } from '../../system/index.js';
import { money } from '../phrases.js';
import type { RunReport, Spent } from './run-report.js';

/** `12,000 tokens` and `$0.04`, as far as they are known. */
export function spentFacts(spent: Spent | null): string[] {
  return spent && spent.usage.requests > 0 ? [plural(spent.tokens, 'token'), ...money([spent])] : [];
}

/** The run's total, and what it leaves out. Empty if there is no budget and nothing was counted. */
export function spentInAll({ spent, budget, steps }: RunReport): string[] {
  if (!budget && spentFacts(spent).length === 0) return [];
  const tokens = spent?.tokens ?? 0;
  const used = budget ? `${withCommas(tokens)} of ${plural(budget, 'token')}` : plural(tokens, 'token');
  const total = [used, ...spentFacts(spent).slice(1), plural(spent?.usage.requests ?? 0, 'model request')];
  const uncounted = steps.filter((step) => step.spent?.uncounted).map(({ name }) => name);
  return [
    `Used ${total.join(' · ')}`,
    ...(uncounted.length > 0
      ? [`Not counted, because a \`command:\` agent reports no usage: ${uncounted.join(', ')}`]
      : []),
  ];
}
