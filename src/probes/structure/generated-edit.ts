import {
  type Change,
  ChangeTooLarge,
  type ChangedFile,
  type Commit,
  addedLines,
  authorsText,
  basePath,
  hasGeneratedHeader,
  isLockFile,
  isTestPath,
  isUnread,
  readDiff,
  readTree,
  removedLines,
} from '../../git/index.js';
import { type PathTest, listSome, matchGlobs, nameOf, plural, stemOf } from '../../system/index.js';
import { byScope } from '../hits.js';
import { isOwnCode } from '../own-code.js';
import type { Hit, Probe, ProbeContext } from '../probe.js';
import { leftUnchecked } from '../unchecked.js';

/** More paths would not fit on a command line. */
const MOST_PATHS = 200;
const DECLARE = "Declare them under `generated` in the base branch's config.";

export const generatedEdit: Probe = {
  rule: 'structure/generated-edit',
  severity: 'note',
  summary: 'A generated file changes without its source, or the source without the generated file.',
  async run(context) {
    const byHand = byScope(context, await editedDespiteHeader(context), ({ path }) => path).flatMap(
      ([first, ...rest]) => (first ? { ...hitFor(first, rest), excused: isRefresh(context.change, first) } : []),
    );
    return [...(await declaredPairs(context)), ...byHand];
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

const GENERATOR = /(^|[/._-])(gen|(re|code|auto)gen|generat\w+|mk\w+|templates?)([/._-]|$)/i;
/** Schemas, grammars and templates are there to have something generated from them. */
const INPUT =
  /\.(proto|thrift|fbs|capnp|graphql|gql|prisma|avsc|idl|wit|g4|pegjs|[ly]|rl|in|tmpl|tpl|j2|jinja2?|hbs|mustache|erb|ejs)$|(openapi|swagger|schema)[^/]*$/i;
/** A new version of a generator changes its output. */
const TOOL_VERSIONS = /(^|\/)(go\.mod|package\.json|(Cargo|pyproject)\.toml|\.tool-versions|requirements[^/]*\.txt)$/;
const SAYS_SO = /\bre-?generat|\bre-?gen\b|\b(ran|re-?ran|run|re-?run)\b.{0,40}\b(generat|codegen)/i;
const REFRESH = /^(\S+: )?(updated?|refresh(ed)?|rebuil[dt]|sync(ed)?) /i;
const KEYWORD = /^(export|import|return|string|number|public|private|static|struct|function|default|package)$/;
/** A name, or a version. */
const NAME = /[a-z_]\w{5,}|\b\d{1,9}\.\d{1,9}\.\d+/gi;

/** Makes a test of whether anything else in the change may be what a generated file was generated from. */
function causeFinder(change: Change, others: readonly ChangedFile[]): (file: ChangedFile) => boolean {
  const paths = others.map(({ path }) => path);
  const isGeneral = (path: string): boolean =>
    GENERATOR.test(path) || INPUT.test(path) || TOOL_VERSIONS.test(path) || isLockFile(path);
  if (SAYS_SO.test(authorsText(change)) || paths.some(isGeneral)) return () => true;

  const sources = others.filter(({ path }) => !isTestPath(path) && !/\.(md|rst|txt)$/i.test(path));
  const names = new Set(sources.flatMap((file) => [...shiftedNames(file)]));
  const stems = new Set(sources.flatMap(({ path }) => sourceStemOf(path)));
  const fileNames = new Set(paths.map(nameOf));
  return (file) => {
    const header = file.before.slice(0, 15).join('\n').slice(0, 3000);
    return (
      (header.match(/[\w.-]*\w/g) ?? []).some((word) => fileNames.has(word)) ||
      stems.has(sourceStemOf(file.path)) ||
      hasNewStamp(file) ||
      // What a generator copies from its source shows in both diffs.
      [...shiftedNames(file)].some((name) => names.has(name))
    );
  };
}

/**
 * Whether a change does nothing but "update" what one file holds, as after a generator that is not pinned moved on.
 * A subject with the file's full name does not count: a web editor writes that for an edit by hand.
 */
function isRefresh({ files, commits }: Change, { path, after }: ChangedFile): boolean {
  const words = new Set(sourceStemOf(path).toLowerCase().split(/[-_]/));
  const saysSo = ({ subject }: Commit): boolean =>
    REFRESH.test(subject) &&
    !subject.includes(nameOf(path)) &&
    subject
      .toLowerCase()
      .split(/\W/)
      .some((word) => words.has(word));
  return files.length === 1 && hasGeneratedHeader(after) && commits.length > 0 && commits.every(saysSo);
}

/** Generators write their version, options or date into the header. An edit by hand leaves it as it is. */
function hasNewStamp({ before, after }: ChangedFile): boolean {
  const stampOf = (lines: readonly string[]): string =>
    lines
      .slice(0, 5)
      .filter((line) => hasGeneratedHeader([line]) || /^\s*(\/\/|#|\/?\*|--).*\d\.\d/.test(line))
      .join('')
      .replace(/\s+/g, '');
  return hasGeneratedHeader(after) && stampOf(before) !== stampOf(after);
}

/** The names that an edit brings into a file's changed lines, or takes out of them. */
function shiftedNames(file: ChangedFile): Set<string> {
  const [added = new Set<string>(), removed = new Set<string>()] = [addedLines(file), removedLines(file)].map(
    (lines) => new Set(lines.flatMap(({ text }) => text.match(NAME) ?? [])),
  );
  const shifted = [...added, ...removed].filter((name) => added.has(name) !== removed.has(name));
  return new Set(shifted.map((name) => name.replaceAll('_', '').toLowerCase()).filter((name) => !KEYWORD.test(name)));
}

/** `user.proto`, `user.pb.go`, `user_pb2.py` and `mock_user.go` share one. */
function sourceStemOf(path: string): string {
  return stemOf(path).replace(/^(mock|zz_generated)_|[_-](pb2?(_grpc)?|grpc|gen|generated|string|mock)$/g, '');
}

/** One hit for each declared pair of which only one side changed. */
async function declaredPairs({ change, repo, declared, notice }: ProbeContext): Promise<Hit[]> {
  const changed = (test: PathTest): ChangedFile[] =>
    change.files.filter((file) => test(file.path) || test(basePath(file)));
  const pairs = declared.generated.map((pair) => {
    const [isOutput, isSource] = [matchGlobs([pair.path]), matchGlobs(pair.from)];
    // An output may lie among its sources, as `src/schema.gen.ts` does in `src/**`.
    const sources = changed((path) => isSource(path) && !isOutput(path));
    return { ...pair, isOutput, outputs: changed(isOutput), sources };
  });
  // Several pairs may name one output, and a change to the source of any of them accounts for it.
  const settled = new Set(pairs.flatMap(({ outputs, sources }) => (sources.length > 0 ? outputs : [])));

  const hits: Hit[] = [];
  for (const { path, from, isOutput, outputs, sources } of pairs) {
    const unexplained = outputs.filter((file) => isEdited(file) && !settled.has(file));
    for (const file of unexplained) settled.add(file);
    if (unexplained[0]) hits.push(editedByHand(from, unexplained[0], unexplained.slice(1)));

    const edited = sources.filter(isEdited);
    if (edited[0] === undefined || outputs.some(isEdited)) continue;
    const isCommitted = [...(await readTree(repo, change.head)).keys()].some(isOutput);
    if (isCommitted) hits.push(leftStale(path, edited[0], edited));
    else notice(`The config declares ${path} as generated, but no such file is committed.`);
  }
  return hits;
}

function isEdited({ oldOid, newOid }: ChangedFile): boolean {
  return oldOid !== newOid;
}

function editedByHand(from: readonly string[], file: ChangedFile, rest: readonly ChangedFile[]): Hit {
  const others = rest.length > 0 ? ` The same goes for ${listed(rest.map(({ path }) => path))}.` : '';
  return {
    title: `A generated file is ${file.status === 'deleted' ? 'deleted' : 'changed'} without its source`,
    body:
      `The config says that \`${file.path}\` is generated from ${listed(from)}, which did not change. The next run of ` +
      `the generator undoes an edit made by hand: edit the source, and generate the file again.${others}`,
    path: file.path,
    line: null,
    side: file.status === 'deleted' ? 'base' : 'head',
    key: 'changed without its source',
  };
}

function leftStale(output: string, file: ChangedFile, sources: readonly ChangedFile[]): Hit {
  const hunk = file.hunks.find(({ newCount }) => newCount > 0);
  return {
    title: `The source of ${output} changed, but it was not generated again`,
    body:
      `The config says that \`${output}\` is generated from ${listed(sources.map(({ path }) => path))}. Only the ` +
      'source changed, so the two may now disagree. Run the generator and commit what it writes.',
    path: file.path,
    line: hunk?.newStart ?? null,
    side: file.status === 'deleted' ? 'base' : 'head',
    key: `source of ${output}`,
  };
}

function listed(paths: readonly string[]): string {
  return listSome(paths.map((path) => `\`${path}\``));
}
