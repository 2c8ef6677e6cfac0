import { type ChangedFile, basePath } from '../../git/change.js';
import { ChangeTooLarge } from '../../git/change-limits.js';
import { isUnread } from '../../git/describe-file.js';
import { hasGeneratedHeader, isLockFile, isTestPath } from '../../git/file-kinds.js';
import { readDiff } from '../../git/read-diff.js';
import { matchGlobs } from '../../system/match-globs.js';
import { listSome, plural } from '../../system/words.js';
import { isOwnCode } from '../is-own-code.js';
import { leftUnchecked } from '../left-unchecked.js';
import type { Hit, Probe, ProbeContext } from '../probe.js';
import { causeFinder, isRefresh } from './generated-edit/cause-finder.js';
import { declaredPairs } from './generated-edit/declared-pairs.js';

/** More paths would not fit on a command line. */
const MOST_PATHS = 200;
const DECLARE = "Declare them under `generated` in the base branch's config.";

export const generatedEdit: Probe = {
  rule: 'structure/generated-edit',
  severity: 'concern',
  summary: 'A generated file changes without its source, or the source without the generated file.',
  async run(context) {
    const [first, ...rest] = await editedDespiteHeader(context);
    const excused = first !== undefined && isRefresh(context.change, first);
    return [...(await declaredPairs(context)), ...(first ? [{ ...hitFor(first, rest), excused }] : [])];
  },
};

async function editedDespiteHeader(context: ProbeContext): Promise<ChangedFile[]> {
  const { change, declared } = context;
  const isDeclared = matchGlobs(declared.generated.map(({ path }) => path));
  const edited = change.files.filter(
    ({ path, oldOid, newOid }) =>
      oldOid && newOid && oldOid !== newOid && !isLockFile(path) && !isDeclared(path) && !isCopiedIn(path),
  );
  const hidden = edited.filter(({ skipped }) => skipped === 'generated');
  const read = await readHidden(context, hidden);
  if (read === null) {
    const what = `The change has too much generated text to check for edits by hand: ${plural(hidden.length, 'file')}.`;
    leftUnchecked(context, what, DECLARE);
    return [];
  }
  const unread = read.filter(isUnread).map(({ path }) => path);
  if (unread.length > 0)
    leftUnchecked(context, `Could not read ${listSome(unread)} to look for edits by hand.`, DECLARE);

  const marked = [...edited, ...read].filter(({ before, hunks }) => hunks.length > 0 && hasGeneratedHeader(before));
  if (marked.length === 0) return [];
  const generated = new Set(marked.map(({ path }) => path));
  const hasCause = causeFinder(
    change,
    change.files.filter(({ path }) => !generated.has(path)),
  );
  return marked.filter((file) => !hasCause(file));
}

/** Generated files count toward no limit of a review, so they can be more than can be read. Then this is null. */
async function readHidden({ repo, change }: ProbeContext, files: ChangedFile[]): Promise<ChangedFile[] | null> {
  const paths = [...new Set(files.flatMap((file) => [file.path, basePath(file)]))];
  if (paths.length === 0) return [];
  if (paths.length > MOST_PATHS) return null;
  return readDiff(repo, change.base, change.head, { paths }).catch((error: unknown) => {
    if (error instanceof ChangeTooLarge) return null;
    throw error;
  });
}

/** Its source lies in another repository. */
function isCopiedIn(path: string): boolean {
  return !isOwnCode(path.replace(/(^|\/)docs?\//, '$1')) && !isTestPath(path);
}

function hitFor({ path, before, after, hunks }: ChangedFile, rest: readonly ChangedFile[]): Hit {
  const header = before.findIndex((line) => hasGeneratedHeader([line])) + 1;
  const keepsHeader = hasGeneratedHeader(after);
  const cure = keepsHeader
    ? 'The next run of the generator undoes an edit made by hand: edit the source, and generate the file again.'
    : 'The change also removes that header. If the file is kept by hand from now on, stop generating it.';
  const others = rest.length > 0 ? ` The same goes for ${listSome(rest.map((file) => `\`${file.path}\``))}.` : '';
  const hunk = hunks.find(({ newCount }) => newCount > 0);
  return {
    title: 'A file marked "do not edit" is changed without its source',
    body:
      `Line ${header} says that the file is generated, and nothing else in the change looks like its source or ` +
      `generator. ${cure}${others} To name the source, declare the pair under \`generated\` in the config.`,
    path,
    line: hunk?.newStart ?? hunks[0]?.oldStart ?? null,
    side: hunk ? 'head' : 'base',
    key: 'changed without its source',
  };
}
