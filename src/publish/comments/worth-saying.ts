// What `comments: quiet` still writes a comment for.
import { dismissedBlockers } from '../../report/index.js';
import { type LensResult, type Report, decodeMemory } from '../../review/index.js';
import { stopsIn } from '../memory/pull-memory.js';
import type { StoredMemory } from './comment-format.js';

/** Notes ask nothing of anyone, so they are left to the job summary. */
export function lensHasNews(lens: LensResult): boolean {
  const isRaised = lens.findings.some(({ severity }) => severity !== 'note');
  return lens.verdict !== 'pass' || isRaised || dismissedBlockers([lens]).length > 0;
}

export function reportHasNews({ verdict, lenses }: Report): boolean {
  return verdict !== 'passed' || lenses.some(lensHasNews);
}

/**
 * Whether a later run could judge wrongly without this memory. A review can pass and still have such a memory: its
 * blocker may be waived, or out of sight while the change is empty. One that cannot be read may hold anything.
 */
export function mustBeKept({ data }: StoredMemory): boolean {
  const memory = decodeMemory(data);
  if (!memory) return true;
  const { findings, closed = [], proved, imported } = memory;
  const all = [...[...findings, ...closed].map(({ finding }) => finding), ...(proved?.findings ?? [])];
  return all.some(({ severity }) => severity !== 'note') || [proved, imported].flatMap(stopsIn).length > 0;
}
