import { type Change, type Commit, type Repository, authorsText, dayOf, wasMergedBy } from '../../../git/index.js';
import { clip, listSome, plural, shortSha } from '../../../system/index.js';
import type { Hit, Probe } from '../../probe.js';
import { isProsePath } from '../../prose.js';
import { parseRevert, reasonOf } from '../parse-revert.js';
import { DEPENDENCY } from '../significant-lines.js';
import { type ConfirmedReland, confirmReland } from './confirm-reland.js';
import { findSuspects, standingReverts } from './find-suspects.js';
import { netLines } from './line-shifts.js';

export const reintroducesRevert: Probe = {
  rule: 'history/reintroduces-revert',
  severity: 'blocker',
  summary: 'The change brings back what a revert took out.',
  async run(context) {
    const { repo, change } = context;
    const nets = netLines(change).filter(({ added }) => added.size > 0);
    if (nets.length === 0) return [];
    const reverts = await standingReverts(repo, change.baseTip);
    if (reverts.length === 0) return [];

    const hits: Hit[] = [];
    const reported = new Set<string>();
    for (const suspect of await findSuspects(context, reverts, nets)) {
      const reland = await confirmReland(context, suspect);
      if (reland === null) continue;
      // Work that was reverted more than once is reported with its latest revert.
      const keys = reland.restored.map(({ key }) => key);
      if (keys.filter((key) => reported.has(key)).length > keys.length * 0.8) continue;
      for (const key of keys) reported.add(key);
      hits.push(describeReland(reland, await isAcknowledged(repo, change, reland.revert, reland.originals)));
    }
    return hits;
  },
};

const REASON_LENGTH = 600;
const MANIFEST = /(^|\/)(package\.json|go\.mod|(Cargo|pyproject)\.toml|requirements[^/]*\.txt|pom\.xml)$/;

function describeReland({ revert, originals, restored, lines }: ConfirmedReland, isCited: boolean): Hit {
  const id = shortSha(revert.sha);
  const undone = originals[0]?.subject ?? parseRevert(revert.message)?.undone;
  const paths = listSome([...new Set(restored.map(({ path }) => `\`${path}\``))], 3);
  const amount = lines === 1 ? 'the line' : `${restored.length} of the ${plural(lines, 'distinctive line')}`;
  const origin = originals.length > 0 ? ` It undid ${listSome(originals.map(nameOf), 3)}.` : '';
  const reason = reasonOf(revert.message);
  // A version that was put back by hand, with no word on why, tells of no failure, and is raised again sooner or later.
  const isUpgrade =
    !reason &&
    originals.length === 0 &&
    restored.every(({ path, text }) => MANIFEST.test(path) && DEPENDENCY.test(text));
  const excuse = isCited
    ? 'The author refers to the earlier attempt'
    : isUpgrade
      ? 'Only a version is raised again'
      : !reason && restored.every(({ path }) => isProsePath(path))
        ? 'Only documentation comes back'
        : null;
  const body = [
    `This change adds back ${amount} that ${nameOf(revert)} took out on ${dayOf(revert)}, in ${paths}.${origin}`,
    reason ? `The revert says:\n\n> ${clip(reason, REASON_LENGTH)}` : 'The revert gives no reason beyond its subject.',
    excuse
      ? `${excuse}, so this does not block. Check that what made it fail is dealt with.`
      : `If it is safe now, say why in the description or a commit message, and cite the revert: ` +
        `"Re-lands what ${id} reverted; safe now because ...". If not, take these lines out.`,
  ];
  return {
    title: undone ? `Brings back "${clip(undone, 80)}", which was reverted` : `Brings back what ${id} reverted`,
    body: body.join('\n\n'),
    path: restored[0]?.path ?? null,
    line: restored[0]?.number ?? null,
    commits: [revert, ...originals].map(({ sha }) => sha),
    excused: excuse !== null,
  };
}

function nameOf({ sha, subject }: Commit): string {
  return `${shortSha(sha)} (${clip(subject, 100)})`;
}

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
async function isAcknowledged(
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
