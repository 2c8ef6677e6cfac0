import { withCommas } from '../../../system/index.js';
import type { RunReport, Spent } from '../../drive/run-report.js';
import { money } from '../../phrases.js';
import { type Content, markup } from '../markup.js';
import { section, table } from '../parts.js';

/** Tokens and cost by step. Nothing, if no model was counted. */
export function costTable({ steps, spent: total }: RunReport): Content {
  if (!total || total.usage.requests === 0) return null;
  const counted = steps.flatMap(({ name, spent }) => (spent && spent.usage.requests > 0 ? [{ name, spent }] : []));
  const hasPrices = counted.some(({ spent }) => spent.cost !== null);
  const figures = (spent: Spent): string[] => {
    const { requests, inputTokens, cachedTokens, outputTokens } = spent.usage;
    const counts = [requests, inputTokens, cachedTokens, outputTokens, spent.tokens].map((count) => withCommas(count));
    return hasPrices ? [...counts, money([spent])[0] ?? 'no price'] : counts;
  };
  const rows = [
    ...counted.map(({ name, spent }) => [name, ...figures(spent)]),
    ['Total', ...figures(total)].map((text) => markup`<strong>${text}</strong>`),
  ];
  const columns = ['Step', 'Requests', 'In', 'Cached', 'Out', 'Tokens', ...(hasPrices ? ['Cost'] : [])];
  const note = 'A cached token counts as a tenth';
  return section('cost', hasPrices ? 'Tokens and cost' : 'Tokens', table('Tokens by step', columns, rows, 1), note);
}
