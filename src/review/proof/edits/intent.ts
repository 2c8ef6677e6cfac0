import type { Change } from '../../../git/index.js';

const TIDY =
  /^(refactor|perf|style|chore|build|ci|docs?|tests?|types?|lint|revert)\b|^\w+\((types?|lint|deps|perf)\)|\b(refactor\w*|clean(s|ed)? ?up|simplif\w+|tidy|moderni[sz]\w+|optimi[sz]\w+|performance|faster|speed(s| )?up|allocations?|renam\w+|reformat\w*|chores?|pre-commit|pyupgrade|prettier|gofu?mpt|gofmt|lint(s|ers?|ing)?|clippy|ruff|mypy|pyright|typing|type (hints?|annotations?|errors?)|typos?|dead code|unused|redundant|unnecessary|drop(ped)? (support|python|node|go))\b/i;

/** Whether the author says that the change keeps behaviour as it is. */
export function onlyTidies({ title, commits }: Change): boolean {
  const subjects = commits.filter(({ parents }) => parents.length < 2).map(({ subject }) => subject);
  const titles = title === '' || title.startsWith('Merge ') ? subjects : [title];
  const meant = titles.filter((each) => /^(feat|fix)(?!\(types?\)|!?: drop )[(:!]/.test(each) || !TIDY.test(each));
  return titles.length > 0 && meant.length === 0;
}
