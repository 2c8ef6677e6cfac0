import type { ChangedFile } from '../git/change.js';
import { isSourcePath } from '../git/file-kinds.js';
import { languageOf } from '../syntax/languages.js';
import { listSome } from '../system/words.js';
import { isOwnCode } from './is-own-code.js';
import { SHRINK_OR_IGNORE, leftUnchecked } from './left-unchecked.js';
import type { ProbeContext } from './probe.js';

const CHECKS = {
  maintainability: 'swallowed errors, weakened tests and complexity',
  structure: 'boundaries, broken imports and import cycles',
};

/** Every probe of a lens that needs a syntax tree says the same words, so the transcript has them once. */
export function noticeNoGrammar({ change, notice }: ProbeContext, lens: keyof typeof CHECKS): void {
  // A file that moves or goes can break an import without any edit.
  const isChecked = ({ status, after, hunks }: ChangedFile): boolean =>
    (hunks.length > 0 && after.length > 0) || (lens === 'structure' && ['deleted', 'renamed'].includes(status));
  const paths = change.files
    .filter((file) => isChecked(file) && isSourcePath(file.path) && isOwnCode(file.path))
    .filter(({ path, after }) => !languageOf(path, after))
    .map(({ path }) => path);
  if (paths.length === 0) return;
  notice(`The checks for ${CHECKS[lens]} did not apply to ${listSome(paths)}: language not supported.`);
}

/** For a file that gave no syntax tree. Says nothing if that is for want of a grammar. */
export function noticeUnparsed(context: ProbeContext, { path, after }: ChangedFile): void {
  if (!languageOf(path, after)) return;
  const what = `The checks that read syntax did not apply to ${path}: too large or too slow to parse.`;
  leftUnchecked(context, what, SHRINK_OR_IGNORE);
}
