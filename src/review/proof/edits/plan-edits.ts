import type { Change } from '../../../git/index.js';
import type { Part } from './changed-parts.js';
import type { Edit } from './edit.js';
import { joinHunks } from './join-hunks.js';
import { breakOf, undoOf } from './make-edits.js';
import { readSources, testableParts } from './testable-parts.js';
import {
  type Shifts,
  type Step,
  addsBehaviour,
  readShifts,
  weighHunks,
  weighNewFunction,
  weights,
} from './weigh-hunks.js';

/** The edits that a change's tests ought to notice, the most telling first. A doubtful one comes only if there is no other. */
export async function planEdits(change: Change): Promise<Edit[]> {
  const sources = await readSources(change);
  const parts = sources.flatMap(testableParts);
  const shifts = readShifts(sources, parts);
  const changed = parts.map((part) => ({ part, steps: stepsOf(part, shifts) })).filter(({ steps }) => steps.length > 0);
  const tidies = onlyTidies(change);
  const isTelling = (step: Step): boolean => !tidies && addsBehaviour(step);
  const planned = changed.flatMap(({ part, steps }) => {
    const isNew = part.versions?.old === null;
    if (tidies && !steps.some(({ weight }) => weight === 'decision')) return [];
    const edit = (!isNew && undoOf(part, steps, isTelling, shifts)) || breakOf(part, steps, isTelling, shifts);
    return edit
      ? { edit, rank: weights.indexOf(steps[0]?.weight ?? 'none') + (edit.kind === 'undo' ? weights.length : 0) }
      : [];
  });
  const edits = planned.sort((a, b) => b.rank - a.rank).map(({ edit }) => edit);
  const sure = edits.filter(({ doubtful }) => !doubtful);
  return sure.length > 0 ? sure : edits.slice(0, 1);
}

const TIDY =
  /^(refactor|perf|style|chore|build|ci|docs?|tests?|types?|lint|revert)\b|^\w+\((types?|lint|deps|perf)\)|\b(refactor\w*|clean(s|ed)? ?up|simplif\w+|tidy|moderni[sz]\w+|optimi[sz]\w+|performance|faster|speed(s| )?up|allocations?|renam\w+|reformat\w*|chores?|pre-commit|pyupgrade|prettier|gofu?mpt|gofmt|lint(s|ers?|ing)?|clippy|ruff|mypy|pyright|typing|type (hints?|annotations?|errors?)|typos?|dead code|unused|redundant|unnecessary|drop(ped)? (support|python|node|go))\b/i;

/** Whether the author says that the change keeps behaviour as it is. */
function onlyTidies({ title, commits }: Change): boolean {
  const subjects = commits.filter(({ parents }) => parents.length < 2).map(({ subject }) => subject);
  const titles = title === '' || title.startsWith('Merge ') ? subjects : [title];
  const meant = titles.filter((each) => /^(feat|fix)(?!\(types?\)|!?: drop )[(:!]/.test(each) || !TIDY.test(each));
  return titles.length > 0 && meant.length === 0;
}

/** The weightiest first. */
function stepsOf(part: Part, shifts: Shifts): Step[] {
  const { old, now } = part.versions ?? {};
  if (old === null) return [{ hunks: part.hunks, weight: weighNewFunction(part, shifts) }];
  // Callers rely on the new signature.
  const isReshaped =
    old && now && (part.source.head.rules.unbuildable !== undefined || old.parameters.join() !== now.parameters.join());
  const hunks = part.hunks.filter(({ newStart }) => !isReshaped || newStart > now.bodyLine);
  if (weighHunks(part, hunks, shifts) === 'none') return [];
  return joinHunks({ ...part, hunks })
    .map((joined) => ({ hunks: joined, weight: weighHunks(part, joined, shifts) }))
    .filter(({ weight }) => weight !== 'none')
    .sort((a, b) => weights.indexOf(b.weight) - weights.indexOf(a.weight));
}
