import { posix } from 'node:path';
import { isTestPath } from '../../../git/file-kinds.js';
import { readFiles, readTree } from '../../../git/read-tree.js';
import { plural } from '../../../system/words.js';
import { showPlace } from '../../show-place.js';
import { loadBuildOutputs } from '../../load-build-outputs.js';
import type { ProbeContext } from '../../probe.js';
import type { Reference, DeadReference } from './citations-in.js';

const MOST_PLACES = 20;
/** With more files of one name, a citation by that name is not checked. */
const MOST_MEANINGS = 10;

/** The `path:line` citations that hold neither at the head, nor at the base, nor at the commit that makes them. */
export async function checkPlaces(context: ProbeContext, cited: readonly Reference[]): Promise<DeadReference[]> {
  const extra = cited.length - MOST_PLACES;
  if (extra > 0) context.notice(`${plural(extra, 'cited line')} after the first ${MOST_PLACES} went unchecked.`);
  const faults: DeadReference[] = [];
  for (const citation of cited.slice(0, MOST_PLACES)) {
    const evidence = await disproof(context, citation);
    if (evidence !== null) faults.push({ citation, title: `${showPlace(citation.target)} does not exist`, evidence });
  }
  return faults;
}

async function disproof(context: ProbeContext, { target, passage }: Reference): Promise<string | null> {
  const { repo, change } = context;
  const [written = '', line] = target.split(':');
  const path = posix.normalize(written);
  const beside = posix.join(posix.dirname(passage.path ?? ''), path);
  const lengths: number[] = [];
  for (const commit of new Set([change.head, change.base, change.baseTip, passage.commit ?? change.head])) {
    const paths = [...(await readTree(repo, commit)).keys()];
    const meanings = paths.filter((each) => each === path || each === beside || each.endsWith(`/${path}`));
    if (meanings.length > MOST_MEANINGS) return null;
    for (const text of (await readFiles(repo, commit, meanings)).values()) {
      if (typeof text === 'string' || text.length >= Number(line)) return null;
      lengths.push(text.length);
    }
  }
  if (lengths.length > 0)
    return `The file has at most ${plural(Math.max(...lengths), 'line')}, at the base or the head.`;

  // Tests make up files of their own.
  if (isTestPath(passage.path ?? '')) return null;
  // Only a folder of ours says that a file which is not there was meant to be.
  const folder = `${posix.dirname(path)}/`;
  const isOurs = [...(await readTree(repo, change.head)).keys()].some((each) => each.startsWith(folder));
  if (!isOurs || (await loadBuildOutputs(context, [path]))(path)) return null;
  return 'There is no such file, at the base or the head.';
}
