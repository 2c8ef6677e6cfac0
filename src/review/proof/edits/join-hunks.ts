import type { Hunk } from '../../../git/index.js';
import type { Token } from '../../../languages/index.js';
import { type Part, newSide, oldSide } from './changed-parts.js';
import { lineKey, localsOf } from './weigh-hunks.js';

/** Groups the hunks that only make sense together: they share brackets, a variable, or a line that moves. */
export function joinHunks(part: Part): Hunk[][] {
  const { base, head } = part.source;
  const { born, gone } = localsOf(part);
  let groups: { hunks: Hunk[]; ties: Set<string> }[] = [];
  for (const run of adjoining(part)) {
    const [removed, added] = [oldSide(base.tokens, run).map(lineKey), newSide(head.tokens, run).map(lineKey)];
    const ties = [
      ...newSide(head.names, run)
        .flat()
        .filter(({ text }) => born.has(text)),
      ...oldSide(base.names, run)
        .flat()
        .filter(({ text }) => gone.has(text)),
    ].map(({ text }) => text);
    const wants = [...ties, ...removed.map((key) => `+${key}`), ...added.map((key) => `-${key}`)];
    const offers = [...ties, ...removed.map((key) => key && `-${key}`), ...added.map((key) => key && `+${key}`)];
    const tied = groups.filter((group) => wants.some((tie) => group.ties.has(tie)));
    const hunks = [...tied.flatMap((group) => group.hunks), ...run].sort((a, b) => a.newStart - b.newStart);
    const joined = { hunks, ties: new Set([...offers, ...tied.flatMap((group) => [...group.ties])]) };
    groups = [...groups.filter((group) => !tied.includes(group)), joined];
  }
  return groups.map(({ hunks }) => hunks);
}

/** Runs of hunks with no code between them, or with a bracket left open. */
function adjoining({ source: { base, head }, hunks, versions }: Part): Hunk[][] {
  const runs: Hunk[][] = [];
  for (const hunk of hunks) {
    const run = runs.at(-1) ?? [];
    const last = run.at(-1);
    const between = last && head.tokens.slice(last.newStart + last.newCount - 1, hunk.newStart - 1);
    const isOpen = depthOf(oldSide(base.tokens, run)) !== depthOf(newSide(head.tokens, run));
    const leavesSignature = last && versions && last.newStart <= versions.now.bodyLine;
    if (between && (isOpen || (!leavesSignature && between.every((line) => lineKey(line) === '')))) run.push(hunk);
    else runs.push([hunk]);
  }
  return runs;
}

function depthOf(lines: readonly Token[][]): number {
  const brackets = lines.flat().filter(({ kind }) => kind === 'bracket');
  return brackets.reduce((depth, { text }) => depth + ('([{'.includes(text) ? 1 : -1), 0);
}
