import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import {
  type ChangedFile,
  EXECUTABLE,
  SUBMODULE,
  SYMLINK,
  basePath,
  isLockFile,
  readFiles,
  readTree,
  searchTree,
} from '../../git/index.js';
import { foldersAbove, listSome, matchGlobs } from '../../system/index.js';
import { loadBuildOutputs } from '../build-outputs.js';
import { foldHits, showPlace } from '../hits.js';
import { isBorrowed, ownSite } from '../own-code.js';
import type { Hit, Probe, ProbeContext } from '../probe.js';
import { isProsePath } from '../prose.js';
import { findDeadLinks } from './dead-links.js';

interface Stale {
  line: number;
  removal: Removal;
}

const CURE = 'Point to the new place, or take the mention out.';
/** Of paths on one command line. With more, the whole tree is searched. */
const MOST_CHARACTERS = 24_000;

export const staleReference: Probe = {
  rule: 'maintainability/stale-reference',
  severity: 'concern',
  summary:
    'Docs, scripts or manifests still name a path that the change removed or renamed, or a new link leads nowhere.',
  run: async (context) => [...(await findStaleMentions(context)), ...(await findDeadLinks(context))],
};

async function findStaleMentions(context: ProbeContext): Promise<Hit[]> {
  const { repo, change, declared, notice } = context;
  if (!change.files.some(({ status }) => status === 'deleted' || status === 'renamed')) return [];
  const tree = await readTree(repo, change.head);
  const removals = removalsOf(change.files, [...tree.keys()]);
  const isIgnored = matchGlobs(declared.ignore);
  const paths = [...tree]
    .filter(([path, { mode }]) => isReferrer(path, mode) && !isIgnored(path))
    .map(([path]) => path);
  if (removals.gone.size === 0 || paths.length === 0) return [];

  const patterns = searchTerms(removals);
  const search = { patterns, fixed: true, paths: paths.join(' ').length > MOST_CHARACTERS ? [] : paths };
  const { matches, whole } = await searchTree(repo, change.head, search);
  if (!whole) notice('Not every file could be searched for the paths that the change removes.');
  const referrers = new Set(paths);
  const found = matches.filter(({ path }) => referrers.has(path));
  const files = await readFiles(repo, change.head, [...new Set(found.map(({ path }) => path))]);

  const stale = new Map<string, Map<string, Stale>>();
  const seen = new Set<string>();
  // A script that asks whether a file is there can do without it. After a rename, it would miss the file in silence.
  const optional = new Set<string>();
  for (const { path, line, text } of found) {
    const lines = files.get(path);
    const key = `${line} ${text}\0${path}`;
    if (typeof lines !== 'object' || seen.has(key)) continue;
    seen.add(key);
    if (MANIFEST.test(path) && isInIgnoreList(lines, line)) continue;
    for (const mention of mentionsIn(path, lines[line - 1] ?? '', text, repo.remote?.url)) {
      const removal = resolveMention(removals, path, mention);
      if (!removal) continue;
      if (mention.isAsked && removal.to === null) optional.add(`${path}\0${removal.path}`);
      stale.set(path, (stale.get(path) ?? new Map<string, Stale>()).set(`${line} ${removal.path}`, { line, removal }));
    }
  }
  if (stale.size === 0) return [];
  const named = [...stale.values()].flatMap((each) => [...each.values()].map(({ removal }) => removal.path));
  const isBuilt = await loadBuildOutputs(context, named);
  const hits = [...stale].flatMap(([path, each]) =>
    hitFor(
      path,
      [...each.values()].filter(({ removal }) => !isBuilt(removal.path) && !optional.has(`${path}\0${removal.path}`)),
    ),
  );
  return foldHits(hits, (count) => `${count} more files name paths that the change removes`);
}

function hitFor(path: string, stale: readonly Stale[]): Hit[] {
  const [first] = stale;
  if (first === undefined) return [];
  const listed = stale
    .slice(0, 8)
    .map(({ line, removal }) => `- line ${line}: ${showPlace(removal.path)} ${fate(removal)}`);
  const more = stale.slice(8).map(({ line }) => String(line));
  const list = [...listed, ...(more.length > 0 ? [`- more on lines: ${listSome(more)}`] : [])].join('\n');
  const { removal, line } = first;
  return [
    {
      title: `${showPlace(removal.path)} is still named here, but the change ${removal.to ? 'renames' : 'removes'} it`,
      body: stale.length === 1 ? `${showPlace(removal.path)} ${fate(removal)}. ${CURE}` : `${list}\n\n${CURE}`,
      path,
      line,
    },
  ];
}

function fate({ to }: Removal): string {
  return to === null ? 'no longer exists' : `is now ${showPlace(to)}`;
}

/** A file that the head no longer has, or a folder that is now empty. */
interface Removal {
  path: string;
  /** Where it went. */
  to: string | null;
  isFolder: boolean;
}

interface Removals {
  gone: Map<string, Removal>;
  /** Removed files by their name, if no file at the head has it. */
  goneNames: Map<string, Removal>;
  /** The files and folders of the head. */
  present: Set<string>;
}

/** Git tries each term on each line. */
const MANY_TERMS = 200;

function removalsOf(files: readonly ChangedFile[], headPaths: readonly string[]): Removals {
  const present = new Set(headPaths.flatMap((path) => [path, ...parentsOf(path)]));
  const gone = new Map<string, Removal>();
  for (const file of files) {
    const path = basePath(file);
    if (present.has(path)) continue;
    const to = file.status === 'renamed' ? file.path : null;
    gone.set(path, { path, to, isFolder: false });
    for (const folder of parentsOf(path).filter((each) => !present.has(each) && !gone.get(each)?.to)) {
      const rest = path.slice(folder.length);
      gone.set(folder, { path: folder, to: to?.endsWith(rest) ? to.slice(0, -rest.length) : null, isFolder: true });
    }
  }
  const names = new Set([...present].map((path) => posix.basename(path)));
  const named = [...gone.values()].map((removal) => [posix.basename(removal.path), removal] as const);
  return { gone, present, goneNames: new Map(named.filter(([name, { isFolder }]) => !isFolder && !names.has(name))) };
}

/** Each mention of a removed path holds one of these. When they are many, a folder's name stands for its files. */
function searchTerms({ gone }: Removals): string[] {
  const paths = [...gone.keys()].filter((path) => gone.size <= MANY_TERMS || !gone.has(posix.dirname(path)));
  const terms = paths.flatMap((path) => {
    const name = posix.basename(path);
    // A mention is read outwards from the term, up to the first character that is rare in paths.
    return /^[\w./-]+$/.test(path) ? [name] : [name, path, encodeURI(name), encodeURI(path)];
  });
  return [...new Set(terms)].filter((term) => !term.includes('\n'));
}

function parentsOf(path: string): string[] {
  return foldersAbove(path)
    .toReversed()
    .flatMap((folder) => (folder === '' ? [] : folder.slice(0, -1)));
}

const SCRIPT =
  /\.((ba|z|k)?sh|ps1|bat|cmd|mk|am|ac|inc|cmake|gradle|bzl|bazel|nix)$|(^|\/)((GNU)?makefile|(Docker|Container|Jenkins|Rake|Just|Proc)file)(\.[\w-]+)?$|(^|\/)(scripts?|bin|\.husky)\/[^/]+$/i;
const MANIFEST =
  /\.(ya?ml|toml|cfg|ini|\w+proj|gemspec)$|(^|\/)((package|[jt]sconfig[\w.-]*|composer|deno|manifest|devcontainer)\.json|pom\.xml|setup\.py|MANIFEST\.in|CODEOWNERS|CMakeLists\.txt|meson\.build|BUILD|requirements[\w-]*\.txt)$/;
/** What tells of the past is right to keep old names. */
const RECORD =
  /(^|\/)(change[-_]?logs?(\.d)?|changes|history|news|releases?[-_]?notes?|relnotes|releases|\.changeset|blog|_posts|adrs?|rfcs?|decisions)\/|(^|\/)(change[-_]?log|changes|history|news|releases|release[-_]?notes|migrat(ion|ing)|upgrad(e|ing))([-_.][^/]*)?(\.(mdx?|rst|txt|adoc))?$(?<!\.(sh|ya?ml|[cm]?[jt]s|py))/i;

/** Whether a file is one of the docs, scripts, workflows and manifests whose paths should be kept true. */
function isReferrer(path: string, mode: string): boolean {
  if (mode === SUBMODULE || mode === SYMLINK) return false;
  const isWanted = mode === EXECUTABLE || isProsePath(path) || SCRIPT.test(path) || MANIFEST.test(path);
  return isWanted && !RECORD.test(path) && !isBorrowed(path) && !/ignore$/i.test(path) && !isLockFile(path);
}

/** To leave out a file that is not there does no harm. */
function isInIgnoreList(lines: readonly string[], line: number): boolean {
  const key = lines.slice(0, line).findLast((text) => /[:=]/.test(text)) ?? '';
  return /^[\s"'\w-]*(ignore|exclude|omit)s?["']?\s*[:=]/i.test(key.slice(0, 200));
}

interface Mention {
  /** The path as it is written. */
  text: string;
  /** A link has one meaning, while a path in a sentence or a command may start from any folder above. */
  isLink: boolean;
  /** Whether it stands where only a path can, as after `cd`. */
  isPlace: boolean;
  /** Whether the line only asks if it exists. */
  isAsked: boolean;
}

const PATH_CHARACTER = /[\p{L}\p{N}_@.+~%/-]/u;
const LONGEST_LINE = 2000;
const IMPORT = /^\s*(import\b|from \S+ import\b|#\s*include\b)|\b(from|require\(|import\()\s*["']/;
const TELLS_OF_PAST = /\b(removed|renamed|deleted|moved|replaced|formerly|previously|no longer|used to)\b/i;
const CLEANS_UP = /\b(rm|git mv|rimraf) [^;&|]*$/;
const LINK = /(\]\(<?|^\s*\[[^\]]+\]:\s*|\b(href|src)=["'])$/;
const PLACE = /\b(cd|pushd|working-directory:|directory:)\s+["']?$/;
const ASKS = /\$\(wildcard [^)]*$|\b(el)?if (\[\[?|test) -[defrsx] ["']?$/;

/** The paths in a line that hold `term`. */
function mentionsIn(path: string, line: string, term: string, remoteUrl: string | undefined): Mention[] {
  const isProse = isProsePath(path);
  if (line.length > LONGEST_LINE || IMPORT.test(line) || (isProse && TELLS_OF_PAST.test(line))) return [];
  const mentions: Mention[] = [];
  for (let at = line.indexOf(term); at >= 0;) {
    let [start, end] = [at, at + term.length];
    while (PATH_CHARACTER.test(line.charAt(start - 1))) start--;
    while (PATH_CHARACTER.test(line.charAt(end))) end++;
    const [before, after] = [line.slice(0, start), line.slice(end)];
    const text = pathOf(before, unescape(line.slice(start, end)).replace(/(?<=\w)\.+$/, ''), remoteUrl);
    // The words of a link are no path: its target counts.
    const isLabel = isProse && /^`?\][([]/.test(after);
    if (text !== null && !isLabel && !CLEANS_UP.test(before) && (text.endsWith('/') || !/^[*${]/.test(after))) {
      mentions.push({
        text,
        isLink: isProse && LINK.test(before),
        isPlace: PLACE.test(before),
        isAsked: !isProse && ASKS.test(before),
      });
    }
    at = line.indexOf(term, end);
  }
  return mentions;
}

function pathOf(before: string, written: string, remoteUrl: string | undefined): string | null {
  if (written.startsWith('//')) {
    const site = ownSite(remoteUrl);
    const isOwn = site !== null && written.toLowerCase().startsWith(`//${site}/`);
    return isOwn
      ? (/^\/(?:blob|tree)\/(?:main|master|HEAD)(\/.+)/.exec(written.slice(site.length + 2))?.[1] ?? null)
      : null;
  }
  if (/[*\\]$/.test(before)) return before.endsWith('**') && /^\w/.test(written) ? written : null;
  // After a variable, such as `$ROOT/` or `${{ github.workspace }}/`, a name alone could be anywhere.
  if (!/[$})]$/.test(before)) return written;
  return /^\w*\/(.+\/.+)$/.exec(written)?.[1] ?? null;
}

/** Names that any project may have. In a manual, they are the reader's files. */
const COMMON_NAME =
  /^(\..*|(\w|index|main|app|server|config|setup|test|utils?|package|tsconfig|requirements|pyproject|tox|__init__)\.\w+|.*\.config\.\w+)$/;

/** The removed path that a mention in the file `from` means; null if it can mean one that exists. */
function resolveMention(removals: Removals, from: string, mention: Mention): Removal | null {
  const { gone, goneNames, present } = removals;
  const { text, isLink, isPlace } = mention;
  const folders = foldersAbove(from).toReversed();
  const starts = text.startsWith('/') ? [''] : isLink ? folders.slice(0, 1) : folders;
  const meanings = starts.map((folder) => posix.join(folder, text.replace(/^\//, '')).replace(/\/$/, ''));
  if (meanings.some((path) => present.has(path))) return null;
  const removal = meanings.map((path) => gone.get(path)).find(Boolean) ?? null;
  if (isLink || isPlace) return removal;
  // Outside a link, `/docs` is a route or a folder of the machine.
  if (text.startsWith('/')) return from.endsWith('CODEOWNERS') ? removal : null;
  if (text.includes('/')) return removal;

  const named = goneNames.get(text);
  if (named === undefined || !/\.|.file$/.test(text)) return null;
  const isBeside = posix.dirname(named.path) === posix.dirname(from);
  return !COMMON_NAME.test(text) || isBeside || (removal && !isProsePath(from)) ? named : null;
}
