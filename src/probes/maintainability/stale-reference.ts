import { readFiles, readTree } from '../../git/read-tree.js';
import { searchTree } from '../../git/search-tree.js';
import { matchGlobs } from '../../system/match-globs.js';
import { listSome } from '../../system/words.js';
import { foldHits } from '../fold-hits.js';
import { loadBuildOutputs } from '../load-build-outputs.js';
import type { Hit, Probe } from '../probe.js';
import { showPlace } from '../show-place.js';
import { isReferrer } from './stale-reference/is-referrer.js';
import { mentionsIn } from './stale-reference/mentions-in.js';
import { type Removal, removalsOf, searchTerms } from './stale-reference/removals-of.js';
import { resolveMention } from './stale-reference/resolve-mention.js';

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
  summary: 'Docs, scripts or manifests still name a path that the change removed or renamed.',
  async run(context) {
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
    for (const { path, line, text } of found) {
      const lines = files.get(path);
      const key = `${line} ${text}\0${path}`;
      if (typeof lines !== 'object' || seen.has(key)) continue;
      seen.add(key);
      for (const mention of mentionsIn(path, lines[line - 1] ?? '', text, repo.remote?.url)) {
        const removal = resolveMention(removals, path, mention);
        if (!removal) continue;
        stale.set(
          path,
          (stale.get(path) ?? new Map<string, Stale>()).set(`${line} ${removal.path}`, { line, removal }),
        );
      }
    }
    if (stale.size === 0) return [];
    const named = [...stale.values()].flatMap((each) => [...each.values()].map(({ removal }) => removal.path));
    const isBuilt = await loadBuildOutputs(context, named);
    const hits = [...stale].flatMap(([path, each]) =>
      hitFor(
        path,
        [...each.values()].filter(({ removal }) => !isBuilt(removal.path)),
      ),
    );
    return foldHits(hits, (count) => `${count} more files name paths that the change removes`);
  },
};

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
