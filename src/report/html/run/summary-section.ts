import type { RunSummary } from '../../drive/run-summary.js';
import { type Markup, markup } from '../markup.js';
import { list, section } from '../parts.js';
import { inline } from '../prose.js';

export function summarySection({ headline, sections }: RunSummary): Markup {
  const parts = sections.map(({ title, lines }) => markup`<h3>${title}</h3>${list('told', lines.map(inline))}`);
  return section('summary', 'Summary', [headline !== null && markup`<p><strong>${headline}</strong></p>`, parts]);
}
