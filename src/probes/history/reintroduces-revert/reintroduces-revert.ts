import { type Change, type Commit, type Repository, authorsText, dayOf, wasMergedBy } from '../../../git/index.js';
import { clip, listSome, plural, shortSha } from '../../../system/index.js';
import type { Hit, Probe } from '../../probe.js';
import { isProsePath } from '../../prose.js';
import { parseRevert, reasonOf } from '../parse-revert.js';
import { DEPENDENCY } from '../significant-lines.js';
import { saysRestore } from '../undoes-fix/author-intent.js';
import { type ConfirmedReland, confirmReland } from './confirm-reland.js';
import { type Suspect, findSuspects, standingReverts } from './find-suspects.js';
import { netLines } from './line-shifts.js';
import type { RelandedLine } from './weigh-reland.js';

export const reintroducesRevert: Probe = {
  rule: 'history/reintroduces-revert',
  severity: 'blocker',
  summary: 'The change brings back what a revert took out.',
  async run(context) {
    const { repo, change } = context;
    const nets = netLines(change).filter(({ added, removed }) => added.size + removed.size > 0);
    if (nets.length === 0) return [];
    const reverts = await standingReverts(repo, change.baseTip);
    if (reverts.length === 0) return [];

    const suspects = await findSuspects(context, reverts, nets);
    const relands: ConfirmedReland[] = [];
    for (const suspect of suspects) {
      const reland = await confirmReland(context, suspect);
      if (reland !== null) relands.push(reland);
    }
    // A mere likeness to one revert must not hide a sure match with another.
    relands.sort((a, b) => Number(a.kind === 'similar') - Number(b.kind === 'similar'));

    const hits: Hit[] = [];
    const reported = new Set<string>();
    for (const reland of relands) {
      // Work that was reverted more than once is reported with its latest revert.
      const lines = evidenceOf(reland);
      if (reland.kind === 'similar' && hits.some((hit) => lines.some(({ path }) => path === hit.path))) continue;
      const keys = lines.map(({ key }) => key);
      if (keys.filter((key) => reported.has(key)).length > keys.length * 0.8) continue;
      for (const key of keys) reported.add(key);
      const isCited = await isAcknowledged(repo, change, reland.revert, reland.originals);
      hits.push(
        describeReland(
          reland,
          isCited ? 'The author refers to the earlier attempt' : excuseFor(change, reland, suspects),
        ),
      );
    }
    return hits;
  },
};

/** The lines of the change that show it to be a re-land. A finding goes on the first. */
function evidenceOf({ kind, restored, reworded, removed }: ConfirmedReland): RelandedLine[] {
  if (kind === 'similar') return [...restored, ...reworded, ...removed];
  return kind === 'added' ? restored : removed;
}

const MANIFEST = /(^|\/)(package\.json|go\.mod|(Cargo|pyproject)\.toml|requirements[^/]*\.txt|pom\.xml)$/;
const SNAPSHOT = /(^|\/)(__)?snapshots(__)?\/|\.(snap|golden)$/;
const ROUTINE_REVERTS = 3;
const MANY_LINES = 10;
const FEW_LINES = 3;

/** One line may be written again by chance, unless all that the change does is swap it for the one the revert put back. */
function isOneLine(reland: ConfirmedReland): boolean {
  return evidenceOf(reland).length === 1 && !(reland.kind === 'added' && reland.swaps && reland.edited <= FEW_LINES);
}

/** Why this re-land does not block, or null if it does. */
function excuseFor({ commits }: Change, reland: ConfirmedReland, suspects: readonly Suspect[]): string | null {
  if (reland.kind === 'similar') return 'It may be a new approach';
  // When several commits are reverted in turn, each revert takes out what the one before it put back.
  if (commits.length > 0 && commits.every(({ subject }) => /^(revert|roll ?back)[\s:(!]/i.test(subject)))
    return 'This change is a revert itself';
  const lines = evidenceOf(reland);
  if (isOneLine(reland) && reland.edited > FEW_LINES) return 'Only one line is the same, among other work';
  // A tool writes these from the code, so the same lines come with any change near it.
  if (lines.every(({ path }) => SNAPSHOT.test(path))) return "Only tests' snapshots are the same";
  if (reasonOf(reland.revert.message)) return null;
  if (reland.wasDraft) return 'The lines were added and reverted within one branch, before it was merged';
  // A version that was put back by hand, with no word on why, tells of no failure, and is raised again sooner or later.
  const isManifest = lines.every(({ path }) => MANIFEST.test(path));
  if (isManifest && reland.originals.length === 0 && lines.every(({ text }) => DEPENDENCY.test(text)))
    return 'Only a version is raised again';
  // The same goes for a release that its tool rolled back.
  if (isManifest && parseRevert(reland.revert.message)?.kind === 'unclear') return 'Only a manifest changes again';
  if (lines.every(({ path }) => isProsePath(path))) return 'Only documentation comes back';
  const times = countSilentReverts(lines, suspects);
  // Some projects use a revert to switch off what was meant to be temporary, such as a banner.
  return times >= ROUTINE_REVERTS ? `Such lines come and go routinely (${times} reverts, with no reason given)` : null;
}

/** How many reverts that give no reason undid a third of these lines, or many lines of the change in the same files. */
function countSilentReverts(lines: readonly RelandedLine[], suspects: readonly Suspect[]): number {
  const paths = new Set(lines.map(({ path }) => path));
  return suspects
    .filter(({ revert }) => revert.kind !== 'part' && !revert.hasReason)
    .filter(({ touched }) => [...touched.values()].some(({ file }) => paths.has(file.path)))
    .filter(
      ({ shared }) =>
        shared.size >= MANY_LINES || lines.filter(({ key }) => shared.has(key)).length * 3 >= lines.length,
    ).length;
}

const REASON_LENGTH = 600;

function describeReland(reland: ConfirmedReland, excuse: string | null): Hit {
  const { kind, revert, originals, removed } = reland;
  const id = shortSha(revert.sha);
  const undone = originals[0]?.subject ?? parseRevert(revert.message)?.undone;
  const lines = evidenceOf(reland);
  const paths = listSome([...new Set(lines.map(({ path }) => `\`${path}\``))], 3);
  const amount = (all: number): string =>
    all === 1 ? 'the line' : `${lines.length} of the ${plural(all, 'distinctive line')}`;
  const deed = {
    added: `adds back ${amount(reland.lines)} that ${nameOf(revert)} took out`,
    removed: `removes ${amount(reland.linesPutBack)} that ${nameOf(revert)} put back`,
    similar: `is much like the one that ${nameOf(revert)} undid`,
  }[kind];
  const origin = originals.length > 0 ? ` It undid ${listSome(originals.map(nameOf), 3)}.` : '';
  const reason = reasonOf(revert.message);
  const body = [
    `This change ${deed} on ${dayOf(revert)}, in ${paths}.${origin}`,
    reason ? `The revert says:\n\n> ${clip(reason, REASON_LENGTH)}` : 'The revert gives no reason beyond its subject.',
    excuse
      ? `${excuse}, so this does not block. Check that what made it fail is dealt with.`
      : `If it is safe now, say why in the description or a commit message, and cite the revert: ` +
        `"Re-lands what ${id} reverted; safe now because ...". ` +
        `If not, ${kind === 'removed' ? 'keep these lines' : 'take these lines out'}.`,
  ];
  const verb = kind === 'similar' ? 'Resembles' : 'Brings back';
  const [first] = lines;
  return {
    title: undone ? `${verb} "${clip(undone, 80)}", which was reverted` : `${verb} what ${id} reverted`,
    body: body.join('\n\n'),
    path: first?.path ?? null,
    line: first?.number ?? null,
    ...(first && removed.includes(first) && { side: 'base' }),
    commits: [revert, ...originals].map(({ sha }) => sha),
    excused: excuse !== null,
    unsure: isOneLine(reland),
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
  if (saysRestore(change, commits)) return true;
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
