import pLimit from 'p-limit';
import {
  ContextOverflow,
  type Judgement,
  type Model,
  ModelError,
  ModelRefusal,
  type Share,
} from '../../models/index.js';
import type { Finding } from '../../probes/index.js';
import { clip, listSome, messageOf } from '../../system/index.js';
import { openingTokens } from '../afford.js';
import type { Dossier, Group } from '../dossier/build-dossier.js';
import { renderFailedChecks } from '../dossier/failed-checks.js';
import { ANSWER_FORM, ANSWER_SCHEMA, taskFor } from '../dossier/instructions.js';
import { sections } from '../dossier/layout.js';
import { renderRemarks } from '../dossier/render-remarks.js';
import { FIXED_TOKENS, LEAST_ROOM, TASK_SHARES } from '../dossier/room.js';
import { type Grounded, groundFinding } from '../grounding/ground-finding.js';
import { unaccounted } from '../memory/carry-over.js';
import type { Earlier, Recalled } from '../memory/recall.js';
import { renderEarlier } from '../memory/render-earlier.js';
import type { Brief } from './briefs.js';
import { ModelSession } from './model-session.js';
import { type Account, type Raised, parseAnswer } from './parse-answer.js';
import { titleOf, unaccountedFor } from './raised-problems.js';

export interface GroupAnswer {
  summary: string;
  findings: Grounded[];
  /** Its last word on each earlier finding. */
  accounts: Account[];
  /** Why the conversation did not end as it should. What it had found by then still counts. */
  failure?: unknown;
}

export interface ChangeReading {
  /** Those of conversations that failed, too. */
  answers: GroupAnswer[];
  /** The groups that were read to the end, after any were divided. */
  read: Group[];
  /** Files of which some part was not. */
  unread: string[];
  failures: unknown[];
}

/** What the model is to look for, and the part of the budget that it has for that. */
interface Question {
  brief: Brief;
  share: Share;
}

const GROUPS_AT_ONCE = 3;

/**
 * Asks the lens's model about each group of the change, and divides a group that proves too large. After any other
 * failure no further group is started: the lens cannot pass, and the same cause would most likely spoil the rest.
 */
export async function askModel(
  session: ModelSession,
  { brief, share }: Question,
  probed: readonly Finding[],
  recalled: Recalled,
): Promise<ChangeReading> {
  const dossier = await session.review.dossier();
  let started = 0;
  const limit = pLimit(GROUPS_AT_ONCE);
  const failures: unknown[] = [];

  async function attempt(group: Group, own: Share): Promise<{ answer?: GroupAnswer; room?: number }> {
    if (failures.length > 0) return {};
    const part = dossier.groups.length > 1 ? `, part ${++started} of ${dossier.groups.length}` : '';
    session.progress(`asking ${session.model.name}${part}`);
    const answer = await askAboutGroup(session, { brief, share: own }, group, probed, recalled);
    const { failure } = answer;
    if (failure instanceof ContextOverflow) {
      const room = Math.floor(Math.min(group.room, (failure.tokens ?? Infinity) - FIXED_TOKENS) * 0.7);
      if (room >= LEAST_ROOM) return { answer, room };
      failures.push(new ModelError(`${failure.message} The change cannot be divided any further.`));
    } else if ('failure' in answer) failures.push(failure);
    return { answer };
  }

  async function read(group: Group): Promise<{ group: Group; answer?: GroupAnswer; divided?: true }[]> {
    const own = share.split(openingTokens(group));
    const { answer, room } = await limit(attempt, group, own);
    own.close();
    if (room === undefined) return [{ group, answer }];
    const parts = await Promise.all((await dossier.regroup(group, room)).map(read));
    return [{ group, answer, divided: true }, ...parts.flat()];
  }

  const results = (await Promise.all(dossier.groups.map(read))).flat();
  const last = results.filter(({ divided }) => !divided);
  const isRead = ({ answer }: (typeof last)[number]): boolean => answer !== undefined && !('failure' in answer);
  return {
    answers: results.flatMap(({ answer }) => answer ?? []),
    read: last.filter(isRead).map(({ group }) => group),
    unread: [...new Set(last.filter((each) => !isRead(each)).flatMap(({ group }) => group.paths))],
    failures,
  };
}

/**
 * One conversation, to a grounded answer. The model is given the probes' and the earlier findings that belong to the
 * group. It gets one chance to mend the form of its answer, and one to mend its evidence.
 */
async function askAboutGroup(
  session: ModelSession,
  { brief, share }: Question,
  group: Group,
  probed: readonly Finding[],
  recalled: Recalled,
): Promise<GroupAnswer> {
  const { review, lens } = session;
  const dossier = await review.dossier();
  const earlier = recalled.earlier.filter(({ anchor, finding }) => concerns(dossier, group, (anchor ?? finding).path));
  const own = recalled.since?.filter(({ path }) => concerns(dossier, group, path));
  // The fix for one of this group's findings can be in any file.
  const since = own ? [...new Set([...own, ...(earlier.length > 0 ? (recalled.since ?? []) : [])])] : null;
  const leads = probed.filter(({ path }) => concerns(dossier, group, path));
  const past = renderEarlier(earlier, since, group.room * TASK_SHARES.earlier);
  const failed = await review.failedChecks?.().catch((error: unknown) => {
    session.notices.add(`The models were not told which checks have failed. ${messageOf(error)}`);
  });
  const checks = await renderFailedChecks(failed ?? [], review.redactor, group.room * TASK_SHARES.checks);
  const said = renderRemarks(review.said, group.room);
  const task = await review.sources.redactor.text(
    sections(said, taskFor(brief.text, leads, group.room, sections(checks, past))),
  );

  const rule = `${lens.name}/model`;
  const answer: GroupAnswer = { summary: '', findings: [], accounts: [] };
  const known = {
    fromProbes: leads.some(({ severity }) => severity === 'blocker'),
    earlierIds: earlier.map(({ finding }) => finding.id),
  };
  let model = session.model;
  let reminded = false;
  let repaired = false;
  let owed: Raised[] = [];

  function judgeFor(asked: Model): typeof judge {
    [model, reminded, repaired] = [asked, false, false];
    return judge;
  }

  async function judge(reply: string): Promise<Judgement<GroupAnswer>> {
    const { summary, findings, accounts, problem, raised } = parseAnswer(reply, known);
    const grounded = await Promise.all(findings.map((proposal) => groundFinding(review.sources, rule, proposal)));
    // A citation that a cancel kept from being checked must not look like a false one.
    review.stop.signal.throwIfAborted();
    answer.findings = settleRepair(answer.findings, grounded);
    answer.accounts = earlier.flatMap(({ finding }) => {
      const isAbout = ({ id }: Account): boolean => id === finding.id;
      // A reply can quote a "fixed" that the change planted.
      const said = accounts.filter(isAbout);
      return said.find(({ status }) => status === 'open') ?? said[0] ?? answer.accounts.find(isAbout) ?? [];
    });
    owed = [...unaccountedFor(owed, findings), ...raised];
    if (problem !== null) {
      if (reminded) throw unusable(model, problem, reply);
      reminded = true;
      return { retry: resendRequest(problem, owed) };
    }
    if (owed.length > 0) throw leftOpen(model, 'left it out when asked again', owed.map(titleOf));
    answer.summary = summary || answer.summary;
    const faults = faultsIn(answer, earlier);
    const unquoted = answer.findings.filter(isUnquotedBlocker).map(({ proposal }) => proposal.title);
    if (repaired && unquoted.length > 0) throw leftOpen(model, 'quoted no code for it in two tries', unquoted);
    if (repaired || faults.length === 0) return { accept: answer };
    repaired = true;
    return { retry: repairRequest(faults) };
  }

  return session
    .converse(session.model, { role: 'review', shared: group.text, task, answerSchema: ANSWER_SCHEMA, share }, judgeFor)
    .catch((failure: unknown) => ({ ...answer, failure }));
}

/** What is about no file of the change goes with the group that holds its first file. */
function concerns(dossier: Dossier, group: Group, path: string | null): boolean {
  const isInChange = path !== null && dossier.groups.some(({ paths }) => paths.includes(path));
  return group.paths.includes(isInChange ? path : (dossier.groups[0]?.paths[0] ?? ''));
}

function faultsIn({ findings, accounts }: GroupAnswer, earlier: readonly Earlier[]): string[] {
  const open = earlier.flatMap((each) => {
    const { id } = each.finding;
    const problem = unaccounted(
      each,
      accounts.find((account) => account.id === id),
    );
    return problem === null ? [] : `- The earlier blocker ${id}: ${problem}.`;
  });
  const faulty = findings
    .filter(isFaulty)
    .map(({ proposal, problems }) => `- "${proposal.title}": ${problems.join('; ')}.`);
  return [...faulty, ...open];
}

function resendRequest(problem: string, owed: readonly Raised[]): string {
  const titles = owed.map((each) => `- "${titleOf(each)}"`).join('\n');
  return sections(
    `That reply cannot be used: ${problem}.`,
    owed.length > 0 &&
      'Put each problem that it raised in "findings", as a blocker if it should stop the merge. If you no longer ' +
        `hold one to be a problem, make it a note with this title, and say why:\n${titles}`,
    `Send the whole answer as one object, with no other keys:\n\n${ANSWER_FORM}`,
  );
}

function repairRequest(faults: readonly string[]): string {
  return [
    'Some of your answer does not check out:',
    ...faults,
    '',
    'Send the whole JSON answer again, with the same titles. Copy each quote exactly as it was shown to you. ' +
      'If you can no longer support a finding, make it a note. This is the only chance to repair them.',
  ].join('\n');
}

const DECLINES =
  /^[^{]{0,80}\bI(?: can[’']?t| cannot| won[’']t| will not|(?: am|[’']m) (?:unable|not able) to) (?:help|assist|comply|provide|review|do that)/i;

function unusable(model: Model, problem: string, reply: string): ModelError {
  return new (DECLINES.test(reply) ? ModelRefusal : ModelError)(
    `${model.name} gave no usable answer in two tries: ${problem}. Its reply began: ` +
      `"${clip(reply.trim().replace(/\s+/g, ' '), 200)}". Run again, or choose a more capable model.`,
  );
}

function leftOpen(model: Model, fault: string, titles: readonly string[]): ModelError {
  return new ModelError(
    `${model.name} raised a problem, but ${fault}: ${listSome(titles.map((title) => `"${clip(title, 100)}"`))}. ` +
      'The lens cannot pass while that is open. Run again, or choose a more capable model.',
  );
}

/** Unlike an invented quote, a missing one does not show that the blocker is false. */
function isUnquotedBlocker({ proposal, draft }: Grounded): boolean {
  return draft === null && proposal.severity === 'blocker' && proposal.quote.trim() === '';
}

/**
 * Joins a model's answer with its repair. A repair can replace only a finding that had a fault, so that one which
 * checked out is neither lost nor lowered. A faulty one that is not sent again stays as it was.
 */
function settleRepair(first: readonly Grounded[], repair: readonly Grounded[]): Grounded[] {
  const unmatched = new Set(first);
  const replaced = new Map<Grounded, Grounded>();
  const added: Grounded[] = [];
  for (const later of repair) {
    const earlier = restatedBy(later, [...unmatched]);
    if (!earlier) added.push(later);
    else if (isFaulty(earlier) && (later.draft !== null || earlier.draft === null)) replaced.set(earlier, later);
    if (earlier) unmatched.delete(earlier);
  }
  return [...first.map((earlier) => replaced.get(earlier) ?? earlier), ...added];
}

function isFaulty({ problems }: Grounded): boolean {
  return problems.length > 0;
}

function restatedBy({ proposal, draft }: Grounded, candidates: readonly Grounded[]): Grounded | undefined {
  const sameTitle = (other: Grounded): boolean => other.proposal.title === proposal.title;
  const sameSeverity = (other: Grounded): boolean => other.proposal.severity === proposal.severity;
  const here = candidates.filter(
    (other) => draft && other.draft?.path === draft.path && other.draft.line === draft.line,
  );
  return (
    here.find(
      (other) => sameTitle(other) && (isFaulty(other) || sameSeverity(other) || proposal.severity !== 'blocker'),
    ) ??
    here.find(sameSeverity) ??
    candidates.find((other) => sameTitle(other) && isFaulty(other)) ??
    (draft === null ? candidates.find(sameTitle) : undefined)
  );
}
