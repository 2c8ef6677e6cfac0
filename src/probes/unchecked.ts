import { type ChangedFile, isSourcePath } from '../git/index.js';
import { importRulesOf, languageOf } from '../languages/index.js';
import { UserError, listSome } from '../system/index.js';
import { isOwnCode } from './own-code.js';
import type { ProbeContext } from './probe.js';

/** Says that a limit kept a rule from part of the change. A rule that gates must not pass that part unread. */
export function leftUnchecked(
  { severity, notice }: Pick<ProbeContext, 'severity' | 'notice'>,
  what: string,
  cure: string,
): void {
  if (severity === 'blocker') throw new UserError(`${what} ${cure}`);
  notice(what);
}

export const SHRINK_OR_IGNORE =
  "Split the file or shorten its lines, or list it under `ignore` in the base branch's config.";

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
    .filter(({ path, after }) => !(lens === 'structure' ? importRulesOf : languageOf)(path, after))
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
