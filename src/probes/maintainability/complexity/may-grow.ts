import { type ChangedFile, type Hunk, addedLines } from '../../../git/change.js';
import { type Complexity, findComplexity } from '../../../syntax/find-complexity.js';
import { languageOf } from '../../../syntax/languages.js';
import { cpp } from '../../../syntax/languages/cpp.js';
import { type Part, topLevelParts } from '../../../syntax/top-level-parts.js';
import { isTooLarge, withTree } from '../../../syntax/with-tree.js';

/** A part may parse a little differently on its own, so a near miss is judged on the whole file. */
const MARGIN = 0.8;

/** Whether a function of the file may reach this score by this rise. It costs far less than parsing the file. */
export async function mayGrow(file: ChangedFile, least: { score: number; rise: number }): Promise<boolean> {
  const { before, after } = file;
  const language = languageOf(file.path, after);
  const hint = language?.branchHint;
  if (!hint || isTooLarge(after)) return true;
  const hunks = file.hunks.filter((hunk) => hunk.newCount > 0 && statementsOf(after, hunk).search(hint) >= 0);
  if (hunks.length === 0) return false;
  if (language !== cpp || before.length === 0 || file.oldPath !== null || isTooLarge(before)) return true;

  const parts = topLevelParts(after).filter((part) => {
    if (!hunks.some(({ newStart, newCount }) => overlaps(part, newStart, newCount))) return false;
    // Branches cost most when each is inside the last.
    const count = textOf(after, part).join('\n').match(hint)?.length ?? 0;
    return (count * (count + 1)) / 2 >= least.score;
  });
  const scores = await scoresIn(after, parts);
  if (!scores) return true;
  const added = new Set(addedLines(file).map(({ number }) => number));
  const suspects = scores.filter(
    ({ score, branches }) => score >= least.score * MARGIN && branches.some(({ line }) => added.has(line)),
  );
  if (suspects.length === 0) return false;

  const edits = file.hunks.filter((hunk) => suspects.some((each) => overlaps(each, hunk.newStart, hunk.newCount)));
  const oldParts = topLevelParts(before).filter((part) =>
    edits.some(({ oldStart, oldCount }) => overlaps(part, oldStart, oldCount)),
  );
  const former = (await scoresIn(before, oldParts)) ?? [];
  return suspects.some((now) => {
    const namesakes = former.filter(({ name, within }) => name === now.name && within === now.within);
    return namesakes.length === 0 || namesakes.some(({ score }) => now.score - score >= least.rise * MARGIN);
  });
}

/** A hunk's lines and the rest of its last statement: `a` on one line starts the branch that `&& b` makes on the next. */
function statementsOf(lines: readonly string[], { newStart, newCount }: Hunk): string {
  let end = newStart + newCount - 1;
  while (end < lines.length && !lines[end - 1]?.endsWith(';')) end++;
  return lines.slice(newStart - 1, end).join('\n');
}

function overlaps({ line, endLine }: Part, start: number, count: number): boolean {
  return start <= endLine && start + Math.max(count, 1) > line;
}

function textOf(lines: readonly string[], { line, endLine }: Part): string[] {
  return lines.slice(line - 1, endLine);
}

/** Without its condition, which may go on to a line that is blanked. */
function directiveIn(text: string): string {
  const word = /^\s*#\s*(if|elif|else|endif)/.exec(text)?.[1];
  return word === undefined ? '' : `#${word}${word === 'if' || word === 'elif' ? ' 1' : ''}`;
}

/** The other lines are blanked, so that numbers stay, except for the `#if` that a part may be in. */
async function scoresIn(lines: readonly string[], parts: readonly Part[]): Promise<Complexity[] | null> {
  if (parts.length === 0) return [];
  const kept = lines.map((text, i) => (parts.some((part) => overlaps(part, i + 1, 1)) ? text : directiveIn(text)));
  return withTree(cpp, kept, (root) => findComplexity(root, cpp));
}
