import { type Change, type Hunk, type PastCommit, addedLines, dayOf, isTestPath } from '../../git/index.js';
import { clip, plural, shortSha } from '../../system/index.js';
import { byScope, placeOf } from '../hits.js';
import { isOwnCode } from '../own-code.js';
import type { Hit, Probe } from '../probe.js';
import { isProsePath } from '../prose.js';
import { isFix } from './commit-kinds.js';
import { type FilePast, filePasts } from './file-pasts.js';
import { codeGrowth, codeLine, codeLines } from './significant-lines.js';

/** Raising a dependency again and again is upkeep, even where it is called a fix. */
const MANIFEST = /(^|\/)(go\.mod|package\.json|Cargo\.toml|pyproject\.toml|pom\.xml|Gemfile|requirements[^/]*)$/;
const MOST_HITS = 3;
const FIXES_SHOWN = 8;

export const hotspot: Probe<'minFixes'> = {
  rule: 'history/hotspot',
  severity: 'note',
  summary: 'The lines that the change touches were fixed again and again.',
  options: { minFixes: 3 },
  async run(context, { minFixes }) {
    const isHot = (fixes: number): boolean => fixes > 0 && fixes >= minFixes;
    const kept = keptLines(context.change);
    const spots = (await filePasts(context))
      .filter(({ file: { path, status } }) => status !== 'deleted' && isProgram(path))
      .filter(({ steps }) => isHot(steps.filter(({ commit }) => isFix(commit.title)).length))
      .flatMap((past) =>
        findHotspots(past, kept)
          .sort(hottestFirst)
          .slice(0, 1)
          .map((spot) => ({ ...spot, file: past.file })),
      )
      .filter(({ fixes }) => isHot(fixes.size))
      .sort(hottestFirst);
    return byScope(context, spots, ({ file }) => file.path).flatMap((scoped) =>
      scoped.slice(0, MOST_HITS).map(describe),
    );
  },
};

function isProgram(path: string): boolean {
  return isOwnCode(path) && !MANIFEST.test(path) && !isTestPath(path) && !isProsePath(path);
}

function hottestFirst(a: Spot, b: Spot): number {
  return b.fixes.size - a.fixes.size;
}

function describe({ file, hunk, offset, fixes }: Spot & Pick<FilePast, 'file'>): Hit {
  const shown = [...fixes].slice(0, FIXES_SHOWN);
  const list = shown.map((fix) => `- ${shortSha(fix.sha)}, ${dayOf(fix)}: ${clip(fix.title, 120)}`).join('\n');
  return {
    title: `These lines were fixed ${plural(fixes.size, 'time')} before`,
    body: `The latest fixes here:\n\n${list}\n\nCheck that each of these cases still works, and that a test covers it.`,
    ...placeOf(file, hunk, offset),
    commits: shown.map(({ sha }) => sha),
  };
}

/** A few neighbouring lines that the change rewrites or removes. */
interface Spot {
  hunk: Hunk;
  /** How far into the hunk they start. */
  offset: number;
  /** Newest first. */
  fixes: Set<PastCommit>;
}

/** Lines further apart than this are not one place, and a longer rewrite leaves no telling which line became which. */
const SPAN = 10;

/** The lines that the change adds anywhere. One that it also removes was only moved or reformatted. */
function keptLines({ files }: Change): Set<string> {
  return new Set(files.flatMap((file) => addedLines(file).flatMap(({ text }) => codeLine(text, file.path) ?? [])));
}

/** The lines that are being followed back, in the form that they had then. */
interface Trail {
  path: string;
  followed: Map<string, Spot>;
  /** The file's other lines. Following one of them would lead to the history of that other place. */
  elsewhere: ReadonlySet<string>;
}

/** Follows each rewritten line back through its earlier forms, by its text, so merges and moves do not lose it. */
function findHotspots({ file, steps }: FilePast, kept: ReadonlySet<string>): Spot[] {
  const { path, before } = file;
  const copies = codeGrowth([], before, path);
  const spots = file.hunks.flatMap(spotsIn);
  const followed = new Map<string, Spot>();
  for (const spot of spots) {
    for (const key of codeLines(linesOf(spot, before), path)) {
      if (copies.get(key) === 1 && !kept.has(key)) followed.set(key, spot);
    }
  }
  const elsewhere = new Set([...copies.keys()].filter((key) => !followed.has(key)));
  for (const step of steps) if (followed.size > 0) stepBack({ path, followed, elsewhere }, step);
  return spots;
}

function spotsIn(hunk: Hunk): Spot[] {
  return Array.from({ length: Math.ceil(hunk.oldCount / SPAN) }, (_, i) => ({
    hunk,
    offset: i * SPAN,
    fixes: new Set(),
  }));
}

function linesOf({ hunk, offset }: Spot, before: readonly string[]): string[] {
  const first = hunk.oldStart - 1 + offset;
  return before.slice(first, first + Math.min(SPAN, hunk.oldCount - offset));
}

/** Credits the commit to the spots whose lines it wrote, and goes on with the lines that those replaced. */
function stepBack({ path, followed, elsewhere }: Trail, { commit, patch }: FilePast['steps'][number]): void {
  const growth = codeGrowth(
    patch.flatMap(({ removed }) => removed),
    patch.flatMap(({ added }) => added),
    path,
  );
  for (const { removed, added } of patch) {
    const earlier = removed.length > SPAN ? [] : codeLines(removed, path).filter((key) => !elsewhere.has(key));
    for (const key of codeLines(added, path)) {
      const spot = followed.get(key);
      if (spot === undefined || (growth.get(key) ?? 0) <= 0) continue;
      followed.delete(key);
      if (isFix(commit.title)) spot.fixes.add(commit);
      for (const each of earlier) followed.set(each, spot);
    }
  }
}
