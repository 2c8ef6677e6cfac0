import { ModelError } from '../models/model-error.js';
import type { Model, Prompt } from '../models/model.js';
import type { Judgement } from '../models/run-tool-loop.js';
import { clip } from '../system/words.js';
import { ANSWER_FORM } from './dossier/instructions.js';
import { type Grounded, groundFinding } from './grounding/ground-finding.js';
import type { Earlier } from './memory/recall.js';
import { unaccounted } from './memory/unaccounted.js';
import { type Account, parseAnswer } from './parse-answer.js';
import { type Session, converse } from './session.js';
import { isFaulty, settleRepair } from './settle-repair.js';

export interface LensAnswer {
  summary: string;
  findings: Grounded[];
  /** Its last word on each earlier finding. */
  accounts: Account[];
  /** Why the conversation did not end as it should. What it had found by then still counts. */
  failure?: unknown;
}

/** One conversation with a model, to a grounded answer. The form of the answer, and its evidence, get one repair each. */
export async function askLens(
  model: Model,
  prompt: Prompt,
  earlier: readonly Earlier[],
  session: Session,
): Promise<LensAnswer> {
  const rule = `${prompt.lens}/model`;
  const answer: LensAnswer = { summary: '', findings: [], accounts: [] };
  let reminded = false;
  let repaired = false;

  async function judge(reply: string): Promise<Judgement<LensAnswer>> {
    const { summary, findings, accounts, problem } = parseAnswer(reply);
    const grounded = await Promise.all(findings.map((proposal) => groundFinding(session.sources, rule, proposal)));
    // A citation that a cancel kept from being checked must not look like a false one.
    session.signal.throwIfAborted();
    answer.findings = settleRepair(answer.findings, grounded);
    answer.accounts = earlier.flatMap(({ finding }) => {
      const isAbout = ({ id }: Account): boolean => id === finding.id;
      // A reply can quote a "fixed" that the change planted.
      const said = accounts.filter(isAbout);
      return said.find(({ status }) => status === 'open') ?? said[0] ?? answer.accounts.find(isAbout) ?? [];
    });
    if (problem !== null) {
      if (reminded) throw unusable(model, problem, reply);
      reminded = true;
      return { retry: `That reply cannot be used: ${problem}. Send the whole answer as one object:\n\n${ANSWER_FORM}` };
    }
    answer.summary = summary || answer.summary;
    const faults = faultsIn(answer, earlier);
    if (repaired || faults.length === 0) return { accept: answer };
    repaired = true;
    return { retry: repairRequest(faults) };
  }

  return converse(model, prompt, judge, session).catch((failure: unknown) => ({ ...answer, failure }));
}

function faultsIn({ findings, accounts }: LensAnswer, earlier: readonly Earlier[]): string[] {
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

function repairRequest(faults: readonly string[]): string {
  return [
    'Some of your answer does not check out:',
    ...faults,
    '',
    'Send the whole JSON answer again, with the same titles. Copy each quote exactly as it was shown to you. ' +
      'If you can no longer support a finding, make it a note. This is the only chance to repair them.',
  ].join('\n');
}

function unusable(model: Model, problem: string, reply: string): ModelError {
  return new ModelError(
    `${model.name} gave no usable answer in two tries: ${problem}. Its reply began: ` +
      `"${clip(reply.trim().replace(/\s+/g, ' '), 200)}". Run again, or choose a more capable model.`,
  );
}
