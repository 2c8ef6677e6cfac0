import type { Hunk } from '../change/change.js';
import { fetchVersions } from '../remote/complete-history.js';
import type { Repository } from '../repository.js';

/** A commit that changed some of the lines. */
export interface Traced {
  sha: string;
  /** The file's name after the commit, and before it. */
  path: string;
  oldPath: string;
  /** Where the lines lay before and after it. */
  places: Hunk[];
}

const MOST_COMMITS = 300;
const MOST_BYTES = 32 * 1024 * 1024;

/**
 * Follows the lines `first` to `last` of a file back from `commit`, newest first. Unlike blame, this also finds the
 * commits whose work between those lines is gone again. `isCut` says that older commits were not looked at.
 */
export async function traceLines(
  repo: Repository,
  commit: string,
  path: string,
  [first, last]: readonly [number, number],
): Promise<{ traced: Traced[]; isCut: boolean }> {
  await fetchVersions(repo, commit, [path]);
  // Following a rename takes the content of other files, which a partial clone lacks.
  const options = [`-n${MOST_COMMITS}`, '--format=%x00%H', ...(repo.partial ? ['--no-renames'] : [])];
  const { stdout, truncated } = await repo.git
    .configured([['core.quotePath', 'false']])
    .run(['log', ...options, `-L${first},${last}:${path}`, commit], { maxBytes: MOST_BYTES });
  const entries = `\n${stdout.toString('utf8')}`.split('\n\0').slice(1);
  const traced = entries.map((entry) => parseEntry(entry, path)).filter(({ places }) => places.length > 0);
  return { traced, isCut: truncated || entries.length === MOST_COMMITS };
}

/** A merge has no patch, and so no places. */
function parseEntry(entry: string, fallback: string): Traced {
  const [header = '', ...hunks] = entry.split('\n@@ ');
  const path = pathIn(header, '+++') ?? fallback;
  const places = hunks.flatMap((hunk): Hunk | [] => {
    const [, oldStart, oldCount = 1, newStart, newCount = 1] =
      /^-(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(hunk) ?? [];
    if (oldStart === undefined) return [];
    return {
      oldStart: Number(oldStart),
      oldCount: Number(oldCount),
      newStart: Number(newStart),
      newCount: Number(newCount),
    };
  });
  return { sha: header.split('\n', 1)[0] ?? '', path, oldPath: pathIn(header, '---') ?? path, places };
}

/** Some versions of git quote a name that holds a quote or a backslash, and end one that holds a space with a tab. */
function pathIn(header: string, mark: string): string | undefined {
  const name = header
    .split('\n')
    .find((line) => line.startsWith(`${mark} `))
    ?.slice(mark.length + 1)
    .replace(/\t$/, '');
  const plain = name?.startsWith('"') ? name.slice(1, -1).replace(/\\(["\\])/g, '$1') : name;
  return plain === '/dev/null' ? undefined : plain?.slice('a/'.length);
}
