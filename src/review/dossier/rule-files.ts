import { SYMLINK, type Tree, basePath, readTree } from '../../git/index.js';
import { estimateTokens } from '../../models/index.js';
import { clip, foldersAbove, matchGlobs, plural, shortSha } from '../../system/index.js';
import type { Sources } from '../sources.js';
import { fitLines, numbered, sections, shownPath } from './layout.js';

const RULE_FILE = /^(agents|claude|contributing)\.(md|rst)$/i;
/** Files in these folders speak for the whole repository. */
const TOP_FOLDERS = ['', '.github/', 'docs/'];
const WHOLE_FILE_CHARACTERS = 16_000;
const MOST_FILES = 60;
const MOST_HEADINGS = 60;

/**
 * The written rules, as the tip of the base branch has them, in `room` tokens. A file that does not fit is
 * given as an outline to read from, and then by name alone.
 */
export async function renderRuleFiles(sources: Sources, context: readonly string[], room: number): Promise<string> {
  const { repo, change } = sources;
  const touched = change.files.flatMap((file) => [file.path, basePath(file)]);
  const paths = chooseRuleFiles(await readTree(repo, change.baseTip), touched, context);
  const ref = shortSha(change.baseTip);
  const parts: string[] = [];
  let left = room * 0.9;
  const namedOnly = paths.slice(MOST_FILES);
  for (const [path, lines] of await sources.files(change.baseTip, paths.slice(0, MOST_FILES))) {
    const forms = typeof lines === 'string' ? [] : [whole(path, lines), outline(path, lines, ref)];
    const part = forms.find((form) => form.length <= WHOLE_FILE_CHARACTERS && estimateTokens(form) <= left);
    if (part) parts.push(part);
    else namedOnly.push(path);
    left -= estimateTokens(part ?? '');
  }
  const more = `More of them, to read or search with ref ${ref}:\n${fitLines(namedOnly.map(shownPath), left + room * 0.1, 'file')}`;
  return sections(...parts, namedOnly.length > 0 && more);
}

/** The nearest to the top first, then `context`. A copy of a file already chosen is left out. */
export function chooseRuleFiles(tree: Tree, touched: readonly string[], context: readonly string[]): string[] {
  const folders = new Set([...TOP_FOLDERS, ...touched.flatMap(foldersAbove)]);
  const isRule = (path: string): boolean => {
    const at = path.lastIndexOf('/') + 1;
    return RULE_FILE.test(path.slice(at)) && folders.has(path.slice(0, at));
  };
  const all = [...tree.keys()];
  const rules = all.filter(isRule).sort((a, b) => a.split('/').length - b.split('/').length);
  const seen = new Set<string>();
  return [...rules, ...all.filter(matchGlobs(context))].filter((path) => {
    const entry = tree.get(path);
    return entry !== undefined && entry.mode !== SYMLINK && !seen.has(entry.oid) && seen.add(entry.oid);
  });
}

function whole(path: string, lines: readonly string[]): string {
  const shown = lines.flatMap((line, i) => (line.trim() === '' ? [] : numbered(i + 1, line)));
  return [`## ${shownPath(path)}`, ...shown].join('\n');
}

/** A log grows at its end, so a long outline keeps both ends. */
function outline(path: string, lines: readonly string[], ref: string): string {
  const isHeading = (line: string, i: number): boolean =>
    /^#{1,4} /.test(line) || (line.trim() !== '' && /^(={3,}|-{3,})$/.test(lines[i + 1] ?? ''));
  const headings = lines.flatMap((line, i) => (isHeading(line, i) ? numbered(i + 1, clip(line, 160)) : []));
  if (headings.length > MOST_HEADINGS) headings.splice(MOST_HEADINGS / 2, headings.length - MOST_HEADINGS, '  …');
  const title = `## ${shownPath(path)} (outline of ${plural(lines.length, 'line')}: read or search it with ref ${ref})`;
  return [title, ...headings].join('\n');
}
