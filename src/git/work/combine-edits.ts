/** Puts `lines` in place of the lines from `start` up to `end`, counted from 0. */
export interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

/**
 * Applies two sets of edits to one text. Unlike in git's merge, edits that only touch do not conflict. Where one of
 * `own` replaces all that one of `other` does, it stands. Null when they overlap in any other way.
 */
export function combineEdits(base: readonly string[], own: LineEdit[], other: LineEdit[]): string[] | null {
  const kept = other.flatMap(byLine).filter((edit) => !own.some((mine) => covers(mine, edit)));
  if (kept.some((edit) => own.some((mine) => mine.start < edit.end && edit.start < mine.end))) return null;
  const parts: (readonly string[])[] = [];
  let done = 0;
  for (const { start, end, lines } of [...kept, ...own].sort((a, b) => a.start - b.start || a.end - b.end)) {
    parts.push(base.slice(done, start), lines);
    done = end;
  }
  const lines = [...parts, base.slice(done)].flat();
  return lines.map((line, i) => (i === lines.length - 1 || line.endsWith('\n') ? line : `${line}\n`));
}

function byLine(edit: LineEdit): LineEdit[] {
  if (edit.lines.length !== edit.end - edit.start) return [edit];
  return edit.lines.map((line, i) => ({ start: edit.start + i, end: edit.start + i + 1, lines: [line] }));
}

function covers(outer: LineEdit, inner: LineEdit): boolean {
  if (inner.start < inner.end) return outer.start <= inner.start && inner.end <= outer.end;
  const same = outer.start === inner.start && outer.end === inner.end && outer.lines.join('') === inner.lines.join('');
  return same || (outer.start < inner.start && inner.end < outer.end);
}
