import type { Budget } from '../models/budget.js';
import { ModelError } from '../models/model-error.js';
import type { Model, Prompt, Usage } from '../models/model.js';
import { type Judgement, runToolLoop } from '../models/run-tool-loop.js';
import { clip } from '../system/words.js';
import { ANSWER_FORM } from './dossier/instructions.js';
import { type Grounded, groundFinding } from './grounding/ground-finding.js';
import { parseAnswer } from './parse-answer.js';
import { isFaulty, settleRepair } from './settle-repair.js';
import type { Sources } from './sources.js';
import { allTools } from './tools/all-tools.js';

/** Where a conversation runs, and who hears what it does. */
export interface Session {
  sources: Sources;
  budget: Budget;
  signal: AbortSignal;
  onCall(description: string): void;
  onUsage(usage: Usage): void;
  onNotice(text: string): void;
}

export interface LensAnswer {
  summary: string;
  findings: Grounded[];
  /** Why the conversation did not end as it should. What it had found by then still counts. */
  failure?: unknown;
}

/** One conversation with a model, to a grounded answer. The form of the answer, and its evidence, get one repair each. */
export async function askLens(model: Model, prompt: Prompt, session: Session): Promise<LensAnswer> {
  const { sources } = session;
  const rule = `${prompt.lens}/model`;
  const answer: LensAnswer = { summary: '', findings: [] };
  let reminded = false;
  let repaired = false;

  async function judge(reply: string): Promise<Judgement<LensAnswer>> {
    const { summary, findings, problem } = parseAnswer(reply);
    const grounded = await Promise.all(findings.map((proposal) => groundFinding(sources, rule, proposal)));
    // A citation that a cancel kept from being checked must not look like a false one.
    session.signal.throwIfAborted();
    answer.findings = settleRepair(answer.findings, grounded);
    if (problem !== null) {
      if (reminded) throw unusable(model, problem, reply);
      reminded = true;
      return { retry: `That reply cannot be used: ${problem}. Send the whole answer as one object:\n\n${ANSWER_FORM}` };
    }
    answer.summary = summary || answer.summary;
    const faulty = answer.findings.filter(isFaulty);
    if (repaired || faulty.length === 0) return { accept: answer };
    repaired = true;
    return { retry: repairRequest(faulty) };
  }

  try {
    return await runToolLoop({
      ...session,
      model,
      prompt,
      judge,
      tools: allTools.map((make) => make(sources)),
      onCall: (call) => session.onCall(describeCall(call)),
    });
  } catch (failure) {
    return { ...answer, failure };
  }
}

export function describeCall({ name, input }: { name: string; input: unknown }): string {
  const given = Object.entries(typeof input === 'object' && input !== null ? input : {});
  const parts = given.flatMap(([key, value]: [string, unknown]) =>
    value === null || value === '' ? [] : `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return [name, ...parts].join(' ');
}

function repairRequest(faulty: readonly Grounded[]): string {
  return [
    'Some of your evidence does not check out:',
    ...faulty.map(({ proposal, problems }) => `- "${proposal.title}": ${problems.join('; ')}.`),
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
