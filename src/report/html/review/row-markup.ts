import { plural } from '../../../system/words.js';
import { type Content, type Markup, markup } from '../markup.js';
import type { ShownFinding } from './choose-shown.js';
import type { GapRow, LineRow } from './diff-rows.js';
import { filterKeys } from './finding-card.js';
import { tones } from './view.js';

const MOST_FLAGS = 8;
const SIGNS = { added: '+', removed: '−', same: '' };

export function lineRow(
  kind: keyof typeof SIGNS,
  { base, head }: LineRow,
  code: Content,
  findings: ShownFinding[],
): Markup {
  // The worst is drawn last, and so on top.
  const flags = findings.map(
    (each) => markup`<i class="flag ${tones[each.severity]}" ${filterKeys(each)} data-for="${each.anchor}"></i>`,
  );
  const gutter = markup`<span>${base}</span><span>${head}</span><span>${SIGNS[kind]}</span>`;
  return markup`<div class="row ${kind}">${gutter}<code>${code}</code>${flags.slice(0, MOST_FLAGS).reverse()}</div>\n`;
}

export function gapRow({ lines, changed }: GapRow): Markup {
  return changed === 0
    ? markup`<div class="gap">${plural(lines, 'unchanged line')}</div>`
    : markup`<div class="gap cut">${plural(changed, 'changed line is', 'changed lines are')} left out, to keep the page small</div>`;
}
