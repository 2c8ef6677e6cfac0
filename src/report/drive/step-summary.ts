import { objectOf } from '../../system/index.js';
import type { StepReport } from './run-report.js';

/** What a step has to tell a person: the text under `summary` in its JSON. It is untrusted. */
export function stepSummary({ json }: StepReport): string | null {
  const { summary } = objectOf(json);
  return typeof summary === 'string' && summary.trim() !== '' ? summary.trim() : null;
}
