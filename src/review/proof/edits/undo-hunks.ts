import type { Hunk } from '../../../git/index.js';
import type { Token } from '../../../languages/index.js';
import { type Part, newSide, oldSide } from './changed-parts.js';
import type { Replacement } from './edit.js';
import type { Shifts } from './weigh-hunks.js';

/** Puts the old lines back, with the imports that they need. Null if that plainly would not build or run. */
export function undoHunks(part: Part, hunks: readonly Hunk[], shifts: Shifts): Replacement[] | null {
  const { file, base } = part.source;
  const restored = oldSide(base.names, hunks).flat();
  const { old, now } = part.versions ?? {};
  const isGone = ({ kind, text }: Token): boolean =>
    shifts.gone.has(text) ||
    shifts.reshaped.has(text) ||
    (kind === 'name' && !!old?.parameters.includes(text) && !now?.parameters.includes(text));
  if (restored.some(isGone)) return null;
  const replacements = hunks.map((hunk): Replacement => ({
    line: hunk.newStart,
    count: hunk.newCount,
    lines: oldSide(file.before, [hunk]),
  }));
  return [...mendImports(part, hunks), ...replacements].sort((a, b) => a.line - b.line);
}

function mendImports({ source: { file, base, head } }: Part, hunks: readonly Hunk[]): Replacement[] {
  const uses = (lines: Token[][], name: string): number =>
    lines.flat().filter(({ kind, text }) => kind === 'name' && text === name).length;
  const [restored, undone] = [oldSide(base.names, hunks), newSide(head.names, hunks)];
  const missing = base.bindings.filter(
    ({ name }) => uses(restored, name) > 0 && !head.bindings.some((each) => each.name === name),
  );
  const unused = head.bindings.filter(
    ({ name }) =>
      head.rules.refusesUnusedImports &&
      uses(undone, name) > 0 &&
      uses(restored, name) === 0 &&
      uses(undone, name) === uses(head.names, name),
  );
  const mends = unused.map(({ line }): Replacement => ({ line, count: 1, lines: [] }));
  if (missing.length === 0) return mends;
  // With no import left, the lines above the first old one are taken to be as they were.
  const line = head.bindings[0]
    ? head.bindings[0].endLine + 1
    : Math.min(base.bindings[0]?.line ?? 1, file.after.length);
  return [{ line, count: 0, lines: missing.map(({ statement }) => statement) }, ...mends];
}
