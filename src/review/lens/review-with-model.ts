import type { Finding } from '../../probes/index.js';
import { clip, listSome, messageOf, plural } from '../../system/index.js';
import { challengeBlocker } from '../challenge/challenge-blocker.js';
import type { Group } from '../dossier/build-dossier.js';
import { carryOver, joinRounds } from '../memory/carry-over.js';
import { recall } from '../memory/recall.js';
import { type GroupAnswer, type ChangeReading, askModel } from './ask-model.js';
import { finishFindings } from './finish-findings.js';
import type { ModelOutcome, ModelResult } from './model-outcome.js';
import { ModelSession } from './model-session.js';
import { inputsOf, outcomeOf, reuseResult, storeResult } from './reuse-result.js';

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
  const recalled = await recall(sources, memory?.earlier.get(lens.name), memory?.dismissals ?? []);
  const reading = await askModel(session, probed, recalled);
  const finished = reading.failures.length === 0;
  const grounded = distinct(reading.answers);
  const found = await finishFindings(
    sources,
    grounded.flatMap(({ draft }) => draft ?? []),
  );
  const accounts = finished ? reading.answers.flatMap((answer) => answer.accounts) : null;
  const carried = await carryOver(sources, recalled.earlier, accounts);
  const { fresh, open, withheld } = joinRounds(found, carried.open, recalled);

  const challenged = fresh.map(async (finding) => {
    if (finding.severity !== 'blocker') return finding;
    session.progress('challenging its blockers');
    const group = groupOf(finding, [...reading.read, ...(await review.dossier()).groups]);
    return challengeBlocker(session, finding, group?.text ?? '');
  });
  const findings = [...open, ...(await Promise.all(challenged))];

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
    pending: carried.pending.filter(({ finding }) => !fresh.some(({ id }) => id === finding.id)),
    dropped: await Promise.all(dropped),
    read: (await Promise.all(read.map(mask))).map((call) => clip(call, 300)),
    unreviewed: reading.unread,
    notices: await maskAll([...notices, ...struck, ...readingNotices(reading, withheld)]),
    errors: await maskAll(errorsOf(reading, review.change.files.length)),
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

/** Two parts of a change can lead to one finding. */
function distinct(answers: readonly GroupAnswer[]): GroupAnswer['findings'] {
  const seen = new Set<string>();
  return answers.flatMap(({ findings }) => {
    const keyed = findings.map((each) => {
      const { draft, proposal } = each;
      return {
        each,
        key: JSON.stringify([
          proposal.severity,
          ...(draft?.line ? [draft.path, draft.line] : [proposal.title, !draft]),
        ]),
      };
    });
    const unseen = keyed.filter(({ key }) => !seen.has(key));
    for (const { key } of keyed) seen.add(key);
    return unseen.map(({ each }) => each);
  });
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
