import { BudgetSpent, type Share } from '../../models/index.js';
import { type Finding, severities } from '../../probes/index.js';
import { clip, listSome, messageOf, plural } from '../../system/index.js';
import { budgetShortfall, isBudgetTight } from '../afford.js';
import { challengeOnce } from '../challenge/challenge-once.js';
import type { Group } from '../dossier/build-dossier.js';
import type { Grounded } from '../grounding/ground-finding.js';
import { carryOver, joinRounds } from '../memory/carry-over.js';
import { type Recalled, recall } from '../memory/recall.js';
import { reproduceOnce } from '../proof/reproduce-blocker.js';
import { retryEarlier } from '../proof/retry-earlier.js';
import { isSameFault } from '../same-fault.js';
import { type GroupAnswer, type ChangeReading, askModel } from './ask-model.js';
import { capped, finishFindings } from './finish-findings.js';
import type { ModelOutcome, ModelResult } from './model-outcome.js';
import { ModelSession } from './model-session.js';
import { inputsOf, outcomeOf, reuseResult, storeResult } from './reuse-result.js';

/** Of a lens's part of the budget, beside 1 for each brief. Challenges also get what the briefs leave. */
const CHALLENGES_WEIGHT = 0.1;

/** A model's part of one lens. An earlier result for the same input stands in for the model. */
export async function reviewWithModel(session: ModelSession, probed: readonly Finding[]): Promise<ModelOutcome> {
  const inputs = await inputsOf(session, probed);
  const reused = await reuseResult(session, inputs);
  if (reused) return reused;
  const result = await askAndChallenge(session, probed);
  await storeResult(session, inputs, result);
  return { ...outcomeOf(result, inputs), usage: session.usage };
}

/** Has the change read, sets the findings against earlier rounds, and has each new blocker challenged. */
async function askAndChallenge(session: ModelSession, probed: readonly Finding[]): Promise<ModelResult> {
  const { review, lens, read, notices } = session;
  const { sources, memory } = review;
  const recalled = await retryEarlier(
    review,
    await recall(sources, memory?.earlier.get(lens.name), memory?.dismissals ?? []),
  );
  const forChallenges = session.share.split(CHALLENGES_WEIGHT);
  const reading = await readWithEachBrief(session, probed, recalled);
  const finished = reading.failures.length === 0;
  const { grounded, repeats } = distinct(reading.answers);
  const drafts = grounded.flatMap(({ draft }) => draft ?? []);
  const uncapped = await finishFindings(sources, [...drafts, ...repeats.flatMap(({ draft }) => draft ?? [])]);
  // Capped before any challenge, since only a blocker is challenged.
  const all = uncapped.map((finding) => capped(finding, lens.maxSeverity));
  const [found, repeated] = [all.slice(0, drafts.length), all.slice(drafts.length)];
  const accounts = finished ? reading.answers.flatMap((answer) => answer.accounts) : null;
  const carried = await carryOver(sources, recalled.earlier, accounts);
  const { fresh, open, withheld } = joinRounds(found, carried.open, recalled);

  async function challenge(finding: Finding): Promise<Finding> {
    if (finding.severity !== 'blocker') return finding;
    const group = groupOf(finding, [...reading.read, ...(await review.dossier()).groups]);
    return testBlocker(session, finding, group?.text ?? '', forChallenges);
  }
  const judged = await Promise.all(fresh.map(challenge));
  // What seemed to repeat a blocker may be another fault, which that blocker's rebuttal did not answer.
  const lowered = judged.filter((each) => (each.challenge ?? each.proof) && each.severity !== 'blocker');
  const unanswered = joinRounds(
    repeated.filter((each) => each.severity === 'blocker' && lowered.some((other) => isSameFault(other, each))),
    open.filter(({ severity }) => severity === 'blocker'),
    recalled,
  ).fresh;
  const upheld = (await Promise.all(unanswered.map(challenge))).filter(({ severity }) => severity === 'blocker');
  const raised = [...judged, ...upheld];
  const isRaised = ({ id }: Finding): boolean => raised.some((each) => each.id === id);
  const findings = [...open.filter((each) => !isRaised(each)), ...raised];

  const mask = (text: string): Promise<string> => sources.redactor.text(text);
  const maskAll = (texts: Iterable<string>): Promise<string[]> => Promise.all([...new Set(texts)].map(mask));
  const dropped = grounded
    .filter(({ draft }) => draft === null)
    .map(async ({ proposal: { title, severity }, problems }) => ({
      title: await mask(title),
      reason: await mask(problems[0] ?? ''),
      severity,
    }));
  const struck = grounded.flatMap(({ draft, problems }) =>
    draft ? problems.map((problem) => `A citation of "${draft.title}" was struck out: ${problem}.`) : [],
  );
  return {
    summary: await mask(summaryOf(reading.answers)),
    findings,
    pending: carried.pending.filter(({ finding }) => !isRaised(finding)),
    dropped: await Promise.all(dropped),
    read: (await Promise.all(read.map(mask))).map((call) => clip(call, 300)),
    unreviewed: reading.unread,
    notices: await maskAll([...notices, ...struck, ...readingNotices(reading, withheld)]),
    errors: await maskAll(errorsOf(reading, review.change.files.length)),
  };
}

/** A blocker that is reproduced needs no challenge. */
async function testBlocker(
  session: ModelSession,
  blocker: Finding,
  dossierText: string,
  share: Share,
): Promise<Finding> {
  const { prover, config } = session.review;
  let tested = blocker;
  if (prover) {
    session.progress('reproducing its blockers');
    const { proof, isUnproved } = await reproduceOnce(session, prover, blocker, { dossierText, share });
    tested = { ...blocker, proof };
    if (proof.status === 'reproduced') return tested;
    if (isUnproved && config.prove.require) return { ...tested, severity: 'concern' };
  }
  session.progress('challenging its blockers');
  return challengeOnce(session, tested, dossierText, share);
}

async function readWithEachBrief(
  session: ModelSession,
  probed: readonly Finding[],
  recalled: Recalled,
): Promise<ChangeReading> {
  const { review, lens } = session;
  const { groups } = await review.dossier();
  const shortfall = budgetShortfall(review, groups);
  if (shortfall !== null) {
    const unread = review.change.files.map(({ path }) => path);
    return { answers: [], read: [], unread, failures: [new BudgetSpent(shortfall)] };
  }
  const joined = isBudgetTight(review, groups) ? lens.joinedBrief : undefined;
  if (joined) session.notices.add('To fit the budget, faults and attacks had no conversation of their own.');
  const readings = await Promise.all(
    (joined ? [joined] : lens.briefs).map(async (brief) => {
      const share = session.share.split(1);
      return askModel(session, { brief, share }, probed, recalled).finally(() => share.close());
    }),
  );
  return {
    answers: readings.flatMap(({ answers }) => answers),
    read: readings.map(({ read }) => read).reduce((a, b) => (b.length > a.length ? b : a)),
    unread: [...new Set(readings.flatMap(({ unread }) => unread))],
    failures: readings.flatMap(({ failures }) => failures),
  };
}

/** A long file is in several groups, and the challenger needs the one with the quoted line. */
function groupOf({ path, line, side }: Finding, groups: readonly Group[]): Group | undefined {
  const numbered = new RegExp(`^${side === 'base' ? '-' : '[+ ]'} ${line} \\|`);
  const own = groups.filter(({ paths }) => paths.includes(path ?? ''));
  const shows = ({ pieces }: Group): boolean =>
    pieces.some((piece) => piece.path === path && piece.lines.some((text) => numbered.test(text)));
  return own.find(shows) ?? own[0] ?? groups[0];
}

/** Two conversations can come to one finding. The more severe is kept, or else the later, which is about the harm. */
function distinct(answers: readonly GroupAnswer[]): { grounded: Grounded[]; repeats: Grounded[] } {
  const all = answers.flatMap(({ findings }, answer) => findings.map((finding) => ({ finding, answer })));
  const rank = ({ proposal }: Grounded): number => severities.indexOf(proposal.severity);
  const kept = new Set<(typeof all)[number]>();
  for (const each of all.toSorted((a, b) => rank(a.finding) - rank(b.finding) || b.answer - a.answer)) {
    const isRepeat = [...kept].some(({ finding, answer }) => answer !== each.answer && saySame(finding, each.finding));
    if (!isRepeat) kept.add(each);
  }
  return {
    grounded: all.filter((each) => kept.has(each)).map(({ finding }) => finding),
    repeats: all.filter((each) => !kept.has(each)).map(({ finding }) => finding),
  };
}

function saySame(a: Grounded, b: Grounded): boolean {
  return a.draft && b.draft
    ? isSameFault(a.draft, b.draft)
    : !a.draft && !b.draft && a.proposal.title === b.proposal.title;
}

function summaryOf(answers: readonly GroupAnswer[]): string {
  const telling = answers.filter(({ findings }) => findings.length > 0);
  const summaries = new Set((telling.length > 0 ? telling : answers).flatMap(({ summary }) => summary || []));
  return [...summaries].slice(0, 4).join('\n\n');
}

function readingNotices({ read }: ChangeReading, withheld: number): string[] {
  return [
    read.length > 1 && `The change was read in ${read.length} parts, to fit the model's context.`,
    read.some(({ storyCut }) => storyCut) && 'The description and commit messages were too long to be given whole.',
    withheld > 0 &&
      `Not raised, because the code has not changed since the last round: ${plural(withheld, 'lesser finding')}.`,
  ].filter((notice) => notice !== false);
}

function errorsOf({ failures, unread }: ChangeReading, files: number): string[] {
  if (failures.length === 0) return [];
  const coverage = `${files - unread.length} of ${plural(files, 'file')} were reviewed. Not reviewed: ${listSome(unread)}.`;
  return [...failures.map(messageOf), ...(unread.length < files ? [coverage] : [])];
}
