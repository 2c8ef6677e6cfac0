import type { Estimate } from '../../review/index.js';
import { listSome, plural } from '../../system/index.js';
import { money } from '../phrases.js';
import { type TerminalOptions, painter } from './paint.js';
import { changeLines, remark } from './render-terminal.js';
import { indented, spaced, wrap } from './wrap.js';

const MOST_FILES = 40;

export function renderEstimate(estimate: Estimate, options: TerminalOptions): string {
  const view = { ...options, paint: painter(options.color) };
  const { groups, lenses, budget } = estimate;
  const groupLines = groups.map(({ files, estimatedTokens }, i) => [
    view.paint(`Group ${i + 1} · ${plural(files.length, 'file')} · about ${plural(estimatedTokens, 'token')}`, 'bold'),
    ...indented(wrap(listSome(files, MOST_FILES), view.width - 2)),
  ]);
  const lensLines = lenses.flatMap(({ name, model, challenger }) =>
    remark(name, model === null ? 'probes only' : `${model}, challenged by ${challenger}`, view),
  );
  const price = money(lenses.filter(({ model }) => model !== null)).map((amount) => ` (${amount})`);
  const total =
    `Dry run: no model was asked. The opening requests would send about ${plural(estimate.estimatedTokens, 'token')}` +
    `${estimate.estimatedTokens > 0 ? price.join('') : ''}, of a budget of ${budget.tokens.toLocaleString('en-US')}. ` +
    'Tool calls, replies and challenges add to that; caching takes from it.';
  const notices = estimate.notices.flatMap((notice) => remark('notice', notice, view));
  return `${spaced([changeLines(estimate.change, view), ...groupLines, lensLines, notices, wrap(total, view.width)]).join('\n')}\n`;
}
