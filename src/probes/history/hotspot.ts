import { isTestPath } from '../../git/file-kinds.js';
import { dayOf } from '../../git/read-commits.js';
import { clip, plural, shortSha } from '../../system/words.js';
import { isOwnCode } from '../is-own-code.js';
import type { Hit, Probe } from '../probe.js';
import { isProsePath } from '../prose.js';
import { isFix } from './commit-kinds.js';
import { type FilePast, filePasts } from './file-pasts.js';
import { type Spot, findHotspots, keptLines } from './find-hotspots.js';
import { placeOf } from './place-of.js';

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
    return (await filePasts(context))
      .filter(({ file: { path, status } }) => status !== 'deleted' && isProgram(path))
      .filter(({ steps }) => isHot(steps.filter(({ commit }) => isFix(commit.title)).length))
      .flatMap((past) =>
        findHotspots(past, kept)
          .sort(hottestFirst)
          .slice(0, 1)
          .map((spot) => ({ ...spot, file: past.file })),
      )
      .filter(({ fixes }) => isHot(fixes.size))
      .sort(hottestFirst)
      .slice(0, MOST_HITS)
      .map(describe);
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
