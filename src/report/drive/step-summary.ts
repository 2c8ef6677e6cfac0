import { objectOf } from '../../system/index.js';
import type { RunReport, StepReport } from './run-report.js';

/**
 * What a step has to tell a person: the text under `summary` in its JSON. It is untrusted. Null if `beside`, the run's
 * summary that is shown with it, has that text already.
 */
export function stepSummary({ json }: StepReport, beside?: RunReport['summary']): string | null {
  const { summary } = objectOf(json);
  if (typeof summary !== 'string' || summary.trim() === '') return null;
  const isShown = beside?.sections.some(({ lines }) => words(lines.join(' ')).includes(words(summary)));
  return isShown ? null : summary.trim();
}

const words = (text: string): string => ` ${text.trim().replace(/\s+/g, ' ')} `;
