import type { Change } from '../../git/index.js';
import { folderOf, stemOf } from '../../system/index.js';

const MOST_FILES = 20;
const TEST_WORD = /^tests?[._-]|[._-](tests?|specs?)$|(?<=[a-z])(Tests?|Spec)$/g;
const ENTRY = /^(index|mod|lib|main|__init__)$/;

/** Of the repository's test files, those most likely to notice an edit to `path`: the changed ones, then its namesakes and neighbours. */
export function relatedTests(path: string, testFiles: readonly string[], change: Change): string[] {
  const changed = new Set(change.files.map((file) => file.path));
  const name = subjectOf(ENTRY.test(stemOf(path)) ? folderOf(path) : path);
  const related = [
    ...testFiles.filter((file) => changed.has(file)),
    ...testFiles.filter((file) => subjectOf(file) === name),
    ...testFiles.filter((file) => folderOf(file) === folderOf(path)).slice(0, 1),
  ];
  return [...new Set(related)].slice(0, MOST_FILES);
}

function subjectOf(path: string): string {
  return stemOf(path).replace(TEST_WORD, '').replace(/[._-]/g, '').toLowerCase();
}
