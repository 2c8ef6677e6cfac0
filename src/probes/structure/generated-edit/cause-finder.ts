import {
  type Change,
  type ChangedFile,
  type Commit,
  addedLines,
  authorsText,
  removedLines,
} from '../../../git/change.js';
import { hasGeneratedHeader, isLockFile, isTestPath } from '../../../git/file-kinds.js';
import { nameOf, stemOf } from '../../../system/repo-paths.js';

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
export function causeFinder(change: Change, others: readonly ChangedFile[]): (file: ChangedFile) => boolean {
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
export function isRefresh({ files, commits }: Change, { path, after }: ChangedFile): boolean {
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
