import { type Change, type Commit, authorsText } from '../../git/change.js';
import { wasMergedBy } from '../../git/history/ancestry.js';
import type { Repository } from '../../git/open-repository.js';

const SAYS_SO = [
  /(?<!\bnot (an? )?)\b(re-?land(s|ed|ing)?|un-?revert(s|ed|ing)?|roll(s|ing)?[- ]?forward)\b/i,
  /\brevert(s|ed|ing)?\W+((of )?(the|a) |of )?(\S+: )?revert\b/i,
  /\b(previously|earlier|was|were|got|been|later|had to be) (reverted|backed out|rolled back)\b/i,
  /\(take (\d|two|three)\)|\b(take[- ](2|two)|(second|2nd|third|3rd) (attempt|try))\W*$/im,
  // These words also describe what code does, so they count only where they describe the change.
  /(^[^\w\n]*|[:\]] |\b(this( \w+)?|we|I) )(re-?appl(y|ies|ied)|re-?introduc(e|es|ed)|reinstate[sd]?|resurrects?|brings? back)\b/im,
];
const PULL = /(?:#|\/pull\/|\bGH-|\bPR )(\d{1,9})\b/gi;
/** Lines that name the pull request a commit came from, or the one it reverts. */
const OWN_PULL = /^(PR-URL:|Pull Request resolved:|Reverts |This reverts ).*/gim;
const MOST_PULLS = 50;

/** Whether the author shows that they know of the revert: they cite it or what it undid, or call this a re-land. */
export async function isAcknowledged(
  repo: Repository,
  change: Change,
  revert: Commit,
  originals: readonly Commit[],
): Promise<boolean> {
  // A template's hints are not the author's words.
  const text = authorsText(change).replace(/<!--[^]*?(-->|$)/g, '');
  if (SAYS_SO.some((pattern) => pattern.test(text))) return true;

  const commits = [revert, ...originals];
  const ids = text.toLowerCase().match(/\b[0-9a-f]{7,64}\b/g) ?? [];
  if (commits.some(({ sha }) => ids.some((id) => sha.startsWith(id)))) return true;

  const pulls = pullsIn(text);
  // What the original closed is the issue, which a new attempt closes too, whether it knows of the revert or not.
  const named = [...commits.flatMap(pullLines), ...(revert.message.match(/^Closes\b.*/gim) ?? [])];
  if (pullsIn(named.join('\n')).some((pull) => pulls.includes(pull))) return true;
  for (const { sha } of commits) {
    if (await wasMergedBy(repo, sha, pulls.slice(0, MOST_PULLS), change.baseTip)) return true;
  }
  return false;
}

function pullLines({ subject, message }: Commit): string[] {
  return [subject, ...(message.match(OWN_PULL) ?? [])];
}

function pullsIn(text: string): number[] {
  return [...new Set([...text.matchAll(PULL)].map(([, number]) => Number(number)))];
}
