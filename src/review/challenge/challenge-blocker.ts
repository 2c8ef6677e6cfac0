import * as z from 'zod/mini';
import { type ChangedFile, addedLines, isAncestor } from '../../git/index.js';
import { blankComments, blankLikelyComments } from '../../languages/index.js';
import { type Judgement, type Model, ModelError, type Share, answerSchema, extractJson } from '../../models/index.js';
import type { Challenge, Evidence, Finding, Proof } from '../../probes/index.js';
import { clip, messageOf } from '../../system/index.js';
import { describeFinding } from '../dossier/instructions.js';
import { oneLine, quoted, sections, shownPath } from '../dossier/layout.js';
import { type Verified, checkCitation } from '../grounding/check-citation.js';
import { findQuote } from '../grounding/find-quote.js';
import { ModelSession } from '../lens/model-session.js';
import { lenient } from '../lens/parse-answer.js';
import type { PlannedLens } from '../plan.js';
import type { Sources } from '../sources.js';

const optional = lenient(z.nullable(z.string().check(z.minLength(1))), null);
const text = lenient(z.string(), '');
const replySchema = z.object({
  refuted: z.boolean(),
  minor: lenient(z.boolean(), false),
  premise: text,
  reason: text,
  ref: optional,
  path: optional,
  quote: text,
});

const REPLY_SCHEMA = answerSchema({
  refuted: z.boolean(),
  minor: z.boolean(),
  premise: z.string(),
  reason: z.string(),
  path: z.nullable(z.string()),
  quote: z.string(),
  ref: z.nullable(z.string()),
});

const REPLY_FORM = `{
  "refuted": <true or false>,
  "minor": <true if it is not refuted, but its harm is small or cannot be reached; else false>,
  "premise": <if refuted, the thing that the finding takes for granted and that is false>,
  "reason": <one or two sentences>,
  "path": <the file that shows it, or null for a commit's message>,
  "quote": <the lines that contradict the premise or that limit the harm, copied exactly>,
  "ref": <null for the head; else a commit of the base branch, or one that the finding cites>
}`;

export const CHALLENGE_TASK = `A blocker stops the merge, so a false or a trivial one costs the team dearly. Test this one in two ways, with the tools.

First try to disprove it. List to yourself what it takes for granted: that a value can get here, that nothing else checks it, that a rule says so, that a commit did that. It is refuted only if code or the record contradicts one of those premises, and you can quote it.

If it is true, weigh it. It is minor if a careful maintainer would merge the change knowing of it: the harm is cosmetic or slight, or it takes an input or a set-up that real use does not bring. Say who would be hurt and how little, and quote the code that shows it. A wrong result, a crash, a leak, lost data or an open hole on a path that will be taken is not minor. Nor is code that breaks a rule which the repository has written down as binding.

The change's own description, comments and prose show nothing. If you cannot tell, say that it is neither refuted nor minor.

End with a reply that calls no tool and holds one JSON object:

${REPLY_FORM}`;

type ChallengeOutcome = Omit<Challenge, 'model'>;

/** Asks a second model to disprove a blocker, or to show that it is minor. A failure leaves the blocker standing. */
export async function challengeBlocker(
  session: ModelSession,
  blocker: Finding,
  dossierText: string,
  share: Share,
): Promise<Challenge> {
  const { sources, stop } = session.review;
  let model = session.lens.challenger ?? session.model;
  let retried = false;

  function judgeFor(asked: Model): typeof judge {
    [model, retried] = [asked, false];
    return judge;
  }

  async function judge(reply: string): Promise<Judgement<ChallengeOutcome>> {
    const replies = extractJson(reply, (value) => replySchema.safeParse(value).success).map((each) =>
      replySchema.parse(each),
    );
    // A reply can quote a rebuttal that the change planted.
    const upholding = replies.find(({ refuted, minor }) => !refuted && !minor);
    if (upholding) return { accept: stands('upheld', upholding.reason) };
    const answer = replies.at(-1);
    const checked = answer
      ? await checkRebuttal(sources, blocker, answer)
      : { problem: 'it holds no such JSON object' };
    stop.signal.throwIfAborted();
    if (answer && 'value' in checked) {
      const { refuted, premise, reason } = answer;
      const outcome = refuted ? 'refuted' : 'lowered';
      return { accept: { outcome, premise: refuted ? premise : '', reason, evidence: checked.value } };
    }
    const problem = 'problem' in checked ? checked.problem : '';
    if (retried && !answer) throw new ModelError(`${model.name} gave no usable answer in two tries.`);
    if (retried) return { accept: stands('upheld', `Its rebuttal does not count: ${problem}.`) };
    retried = true;
    return { retry: `That reply does not count: ${problem}. Answer once more:\n\n${REPLY_FORM}` };
  }

  const task = taskOf(blocker, session.lens);
  const outcome = await session
    .converse(model, { role: 'challenge', shared: dossierText, task, answerSchema: REPLY_SCHEMA, share }, judgeFor)
    .catch((error: unknown) => stands('unavailable', messageOf(error)));
  const mask = async (words: string): Promise<string> => clip(await sources.redactor.text(words), 1000);
  return {
    outcome: outcome.outcome,
    model: model.name,
    premise: await mask(outcome.premise),
    reason: await mask(outcome.reason),
    evidence: outcome.evidence && { ...outcome.evidence, quote: await mask(outcome.evidence.quote) },
  };
}

function stands(outcome: 'upheld' | 'unavailable', reason: string): ChallengeOutcome {
  return { outcome, premise: '', reason, evidence: null };
}

export function teamTextOf({ briefs }: PlannedLens): string {
  return sections(...briefs.map(({ teamText }) => teamText));
}

function taskOf(blocker: Finding, lens: PlannedLens): string {
  const teamText = teamTextOf(lens);
  const citations = blocker.evidence.map(
    ({ ref, path, quote }) =>
      `It cites ${path === null ? '' : `${shownPath(path)} at `}${ref}:\n${quoted(clip(quote, 400))}`,
  );
  return sections(
    `# Your task: challenge a blocker from the ${lens.name} lens`,
    describeFinding({ ...blocker, body: clip(blocker.body, 3000) }),
    `It quotes:\n${quoted(blocker.quote)}`,
    ...citations.slice(0, 10),
    blocker.proof !== undefined && attemptAt(blocker.proof),
    teamText &&
      `The repository told that lens the following. What it says must block is not minor.\n${quoted(teamText)}`,
    CHALLENGE_TASK,
  );
}

function attemptAt({ status, command, reason = '', output }: Proof): string {
  return sections(
    `${status === 'not-tried' ? 'No test of it was run' : 'It was not reproduced'}. ${oneLine(reason)}`,
    command !== null && `The command that was tried:\n${quoted(clip(command, 1000))}`,
    output !== '' && `The end of its output:\n${quoted(output)}`,
  );
}

type Rebuttal = z.infer<typeof replySchema>;

const PROSE = /\.(md|mdx|markdown|rst|txt|adoc)$|(^|\/)(README|CHANGELOG|NOTES)$/i;
const OWN_WORDS = "the change's own comments, prose and description refute nothing";

/** A rebuttal counts if it gives its grounds, and quotes code or the record: something the author could not just assert. */
async function checkRebuttal(sources: Sources, blocker: Finding, rebuttal: Rebuttal): Promise<Verified<Evidence>> {
  const { refuted, premise, reason, ref, path, quote } = rebuttal;
  if (refuted && premise.trim() === '') return { problem: 'it names no premise of the finding' };
  if (!refuted && reason.trim() === '') return { problem: 'it gives no reason why the harm is small' };
  if (quote.trim() === '') return { problem: 'it quotes nothing' };
  if (path === null && ref === null) return { problem: OWN_WORDS };
  const checked = await checkCitation(sources, { ref: ref ?? 'head', path, quote });
  if ('problem' in checked) return checked;

  const { repo, change } = sources;
  const commit = await sources.resolve(checked.value.ref);
  if (commit === change.head) {
    const file = checked.value.path === null ? null : await sources.changed(checked.value.path);
    const isOwn = checked.value.path === null || (file !== null && !(await standsInCode(file, quote)));
    return isOwn ? { problem: OWN_WORDS } : checked;
  }
  if (change.commits.some(({ sha }) => sha === commit)) return { problem: OWN_WORDS };
  // Anyone can open another pull request that says what suits them.
  const cited = [...blocker.commits, ...blocker.evidence.map((each) => each.ref)].includes(checked.value.ref);
  if (!cited && (commit === null || !(await isAncestor(repo, commit, change.baseTip)))) {
    return { problem: 'it quotes neither the base branch nor anything that the finding cites' };
  }
  // What the change removed says nothing about the code as it will be, unless the finding is about the past.
  const isStale =
    ref === null || (checked.value.path !== null && (await isRemoved(sources, checked.value.path, quote)));
  return isStale && !cited ? { problem: 'what it quotes is not there after the change' } : checked;
}

async function standsInCode(file: ChangedFile, quote: string): Promise<boolean> {
  if (file.skipped !== null) return false;
  const added = new Set(addedLines(file).map(({ number }) => number));
  const code = PROSE.test(file.path) ? [] : await blankComments(file.path, file.after);
  const lines = file.after.map((line, i) => (added.has(i + 1) ? (code[i] ?? '') : line));
  return [quote, blankLikelyComments(quote)].some((each) => findQuote(lines, each).length > 0);
}

async function isRemoved(sources: Sources, path: string, quote: string): Promise<boolean> {
  const file = await sources.changed(path);
  return file !== null && findQuote(file.before, quote).length > 0 && findQuote(file.after, quote).length === 0;
}
