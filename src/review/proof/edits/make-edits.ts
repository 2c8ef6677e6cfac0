import type { Hunk } from '../../../git/index.js';
import { type Break, breakKinds } from '../../../languages/index.js';
import { type Part, within } from './changed-parts.js';
import type { Edit } from './edit.js';
import { undoHunks } from './undo-hunks.js';
import { type Shifts, type Step, addsBehaviour, lineKey } from './weigh-hunks.js';

const MOST_FINER = 3;
const MOST_QUOTED_LINES = 6;
/** A longer patch is no use in a comment. */
const MOST_PATCH_LINES = 50;

/** Undoes all the steps, or where that cannot be done, those that can. */
export function undoOf(part: Part, steps: Step[], isTelling: (step: Step) => boolean, shifts: Shifts): Edit | null {
  const undo = (some: Step[]): Edit | null => {
    const hunks = some.flatMap((step) => step.hunks);
    const replacements = undoHunks(part, hunks, shifts);
    const size = hunks.reduce((sum, { oldCount, newCount }) => sum + oldCount + newCount, 0);
    if (!replacements || size > MOST_PATCH_LINES) return null;
    const place = { ...placeOf(part), ...quotedLines(part, some[0]?.hunks ?? []) };
    return { kind: 'undo', ...place, doubtful: !some.some(isTelling), replacements, finer: [] };
  };
  const finer = steps
    .filter(addsBehaviour)
    .filter(isTelling)
    .flatMap((step) => undo([step]) ?? [])
    .slice(0, MOST_FINER);
  const whole = undo(steps);
  if (whole) return steps.length > 1 ? { ...whole, finer } : whole;
  return finer[0] ? { ...finer[0], finer: finer.slice(1) } : null;
}

function placeOf({ source: { file, head }, definition, versions }: Part): Pick<Edit, 'path' | 'subject' | 'tripwire'> {
  const [opensAt, { unbuildable }] = [versions?.now.opensAt, head.rules];
  const tripwire = opensAt && unbuildable ? { line: opensAt + 1, count: 0, lines: [unbuildable] } : null;
  const isConstructor = versions?.now.owner && /^(__init__|constructor|new)$/.test(versions.now.name);
  return {
    path: file.path,
    subject: isConstructor ? `${versions.now.owner}.${definition.name}` : definition.name,
    tripwire,
  };
}

/** From the first line of code that the hunks add. */
function quotedLines({ source: { file, head } }: Part, hunks: readonly Hunk[]): { line: number; endLine: number } {
  const code = hunks.map(({ newStart, newCount }) =>
    Array.from({ length: newCount }, (_, i) => newStart + i).filter((line) => head.tokens[line - 1]?.length),
  );
  const nearest = Math.min(hunks[0]?.newStart ?? 1, file.after.length);
  const [line = nearest, ...rest] = code.find((lines) => lines.length > 0) ?? [];
  return { line, endLine: rest.findLast((each) => each < line + MOST_QUOTED_LINES) ?? line };
}

/** Breaks a line that is new, and not moved here. */
export function breakOf(part: Part, steps: Step[], isTelling: (step: Step) => boolean, shifts: Shifts): Edit | null {
  const { base, head } = part.source;
  const oldLines = new Set([...shifts.removedLines, ...within(base.tokens, part.versions?.old).map(lineKey)]);
  const stepAt = (line: number): Step | undefined =>
    steps.find(({ hunks }) => hunks.some(({ newStart, newCount }) => line >= newStart && line < newStart + newCount));
  const breaks = head.breaks
    .filter(({ line }) => stepAt(line) && !oldLines.has(lineKey(head.tokens[line - 1] ?? [])))
    .sort((a, b) => breakKinds.indexOf(a.kind) - breakKinds.indexOf(b.kind));
  const editOf = ({ line, text }: Break): Edit => ({
    kind: 'break',
    ...placeOf(part),
    line,
    endLine: line,
    doubtful: !steps.some((step) => step === stepAt(line) && isTelling(step)),
    replacements: [{ line, count: 1, lines: text === '' ? [] : [text] }],
    finer: [],
  });
  const refusal = breaks.find(({ kind }) => kind === 'refusal');
  return breaks[0] ? { ...editOf(breaks[0]), finer: refusal ? [editOf(refusal)] : [] } : null;
}
