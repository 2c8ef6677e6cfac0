import { posix } from 'node:path';
import { findMissingCommits, isTestPath, readFiles, readTree } from '../../../git/index.js';
import { listSome, plural, shortSha } from '../../../system/index.js';
import { loadBuildOutputs } from '../../build-outputs.js';
import { foldHits, showPlace } from '../../hits.js';
import { ownSite } from '../../own-code.js';
import type { Hit, Probe, ProbeContext } from '../../probe.js';
import { type DeadReference, type Reference, citationsIn } from './find-citations.js';
import { passagesOf } from './read-passages.js';

const CURE = 'Correct the reference or take it out. If it is to another repository, name that one.';
/** Each costs requests to the host. */
const MOST_NUMBERS = 8;

export const falseReference: Probe = {
  rule: 'history/false-reference',
  severity: 'concern',
  summary: 'The description, a commit message or added prose cites a commit, a number or a line that does not exist.',
  async run(context) {
    const { change, repo } = context;
    const site = ownSite(repo.remote?.url);
    const all = passagesOf(change).flatMap((passage) => citationsIn(passage, site));
    const firsts = new Map(all.toReversed().map((each) => [`${each.kind} ${each.target}`, each]));
    const unique = new Set(firsts.values());
    const of = (kind: Reference['kind']): Reference[] => all.filter((each) => each.kind === kind && unique.has(each));
    const faults = await Promise.all([
      checkCommits(context, of('commit'), of('number')),
      checkNumbers(context, of('number')),
      checkPlaces(context, of('place')),
    ]);
    return foldHits(faults.flat().map(hitFor), (count) => `${count} more references lead nowhere`);
  },
};

async function checkCommits(
  { repo, notice }: ProbeContext,
  cited: Reference[],
  numbers: Reference[],
): Promise<DeadReference[]> {
  if (cited.length === 0) return [];
  const ids = cited.map(({ target }) => target);
  const pulls = numbers.map(({ target }) => Number(target));
  const { missing, unknown } = await findMissingCommits(repo, ids, pulls);
  if (unknown.length > 0) {
    const why = repo.historyGap ?? 'The clone lacks them, and its remote did not answer.';
    notice(`Cited commits that could not be checked: ${listSome(unknown.map(shortSha))}. ${why}`);
  }
  const absent = new Set(missing);
  return cited
    .filter(({ target }) => absent.has(target))
    .map((citation) => ({
      citation,
      title: `Commit ${citation.target.slice(0, 12)} is not in this repository`,
      evidence: 'No commit with this id was found. If it was rebased or squashed, cite the commit that took its place.',
    }));
}

async function checkNumbers({ change, hasNumber, notice }: ProbeContext, cited: Reference[]): Promise<DeadReference[]> {
  // A number that was never given out is a high one.
  const others = cited.filter(({ target }) => Number(target) !== change.pr).sort((a, b) => +b.target - +a.target);
  const answers = await Promise.all(others.slice(0, MOST_NUMBERS).map(({ target }) => hasNumber(Number(target))));
  const unknown = others.filter((_, i) => typeof answers[i] !== 'boolean').map(({ target }) => `#${target}`);
  if (unknown.length > 0) notice(`Cited numbers that were not looked up on GitHub: ${listSome(unknown)}.`);
  return others
    .filter((_, i) => answers[i] === false)
    .map((citation) => {
      // Discussions draw on the same numbers, and the host does not answer for them.
      const excused = Number(citation.target) < (change.pr ?? 0);
      return {
        citation,
        title: `#${citation.target} is no pull request or issue of this repository`,
        evidence: excused ? 'It may be a discussion, or have been deleted.' : 'The host knows nothing by this number.',
        excused,
      };
    });
}

function hitFor({ citation: { passage, words }, title, evidence, excused }: DeadReference): Hit {
  const { path, line, source } = passage;
  return {
    title,
    body: `${source} cites it. ${evidence} ${CURE}`,
    path,
    line,
    excused,
    ...(path ? {} : { quote: words }),
  };
}

const MOST_PLACES = 20;
/** With more files of one name, a citation by that name is not checked. */
const MOST_MEANINGS = 10;

/** The `path:line` citations that hold neither at the head, nor at the base, nor at the commit that makes them. */
async function checkPlaces(context: ProbeContext, cited: readonly Reference[]): Promise<DeadReference[]> {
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
