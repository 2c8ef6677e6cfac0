import {
  Budget,
  BudgetSpent,
  ContextOverflow,
  type Judgement,
  ModelError,
  type ModelSpec,
  type Tool,
  paragraphs,
  runToolLoop,
} from '../../../models/index.js';
import { type ActionCall, type Shell, StepFailure } from '../../../sandbox/index.js';
import { OutsideFault, clip, clipStart, messageOf } from '../../../system/index.js';
import type { ActionContext } from '../../actions/action.js';
import { actionTraits } from '../../actions/all-actions.js';
import { allowedActions, toolName } from '../../actions/policy.js';
import { runAction } from '../../actions/run-action.js';
import type { AgentAttempt, WorkflowAgent } from '../../agents/agent-kind.js';
import { agentKindOf } from '../../agents/all-agents.js';
import { AGENT_LIMITS, loopLogging } from '../../agents/built-in/built-in-agent.js';
import { openToolbox } from '../../agents/built-in/toolbox.js';
import { openAgentModel } from '../../agents/open-model.js';
import { agentSpec, runAgent } from '../../agents/run-agent.js';
import type { CommonStep } from '../../schema/workflow.js';
import { NEEDS_A_PERSON, NO_QUESTION, type StepAttempt } from '../step-type.js';
import { INSTRUCTIONS, LOOKUP, type ReplyFormat, describeHistory, readReply } from './prompts.js';
import type { DeliberationRole, Transcript } from './transcript.js';

export interface DeliberateStep extends CommonStep {
  proposer: WorkflowAgent;
  critic: WorkflowAgent;
  task: string;
  /** How many plans an attempt may propose. */
  rounds: number;
  /** What its plans may change. With none, the work package's scope; with neither, whatever is not denied. */
  scope: string[] | null;
}

/** One attempt at a `deliberate` step. */
export interface Deliberation extends StepAttempt<DeliberateStep> {
  /** The task and the allowed actions, masked. */
  brief: string;
  actions: ActionContext;
  transcript: Transcript;
}

/** One agent's turn to speak. `run.actions` are its lookups. */
interface DeliberationTurn<Reply> {
  run: AgentAttempt;
  instructions: string;
  /** The same in every round. */
  brief: string;
  judge(text: string): Promise<Judgement<Reply>>;
}

/** A program exited with 75. The message is its question. */
export class NeedsPerson extends Error {
  override name = 'NeedsPerson';
}

const MOST_UNREADABLE = 3;

/** Tells one agent of the conversation so far, and gets its answer. */
export function takeTurn<Reply>(
  { context, step, sandbox, env, brief, actions, transcript, meter, log, signal }: Deliberation,
  { role, round }: { role: DeliberationRole; round: number },
  expected: ReplyFormat<Reply>,
): Promise<Reply> {
  const agent = step[role];
  const ask = `Reply with exactly one JSON object:\n${expected.form}`;
  let unreadable = 0;
  const turnIn = (shell: Shell): DeliberationTurn<Reply> => ({
    instructions: INSTRUCTIONS[role],
    brief,
    run: {
      agent,
      task: paragraphs(describeHistory(transcript.events), `This is round ${round} of ${step.rounds}.`, ask),
      shell,
      meter,
      cwd: step.cwd,
      stepEnv: env,
      network: step.network,
      env: context.env,
      startDir: context.startDir,
      actions: lookupTools(role, actions, transcript),
      log,
      signal,
    },
    async judge(text) {
      const reply = readReply(text, expected);
      if (reply !== null) return { accept: reply };
      await transcript.add({ type: 'unreadable', role, reply: clip(text, 32_000) });
      if (++unreadable < MOST_UNREADABLE) return { retry: `Your reply could not be read. ${ask}` };
      throw new StepFailure(`The ${role}, ${agent.name}, gave ${unreadable} unreadable replies. Choose another model.`);
    },
  });

  const spec = agentSpec(agent, context.env);
  if (agentKindOf(spec).runs === 'model') return askModel(spec, turnIn(sandbox));
  // A program can write files, and only an approved plan may change the step's own.
  return sandbox.withCopy((shell) => askProgram(turnIn(shell)));
}

const READING_TOOLS = ['read', 'list', 'grep'];
const TURN_TOKENS = 1_000_000;

/** The runner calls the model, which can read the workspace and look things up, and can change nothing. */
async function askModel<Reply>(spec: ModelSpec, turn: DeliberationTurn<Reply>): Promise<Reply> {
  const { run } = turn;
  const { agent, task, log, signal } = run;
  const model = await openAgentModel(spec, run);
  const toolbox = openToolbox(run);
  const offered = new Set([...READING_TOOLS, ...run.actions.map(({ name }) => name)]);
  const shared = paragraphs(agent.role, turn.brief);
  try {
    return await runToolLoop({
      model,
      prompt: { system: turn.instructions, shared, task, lens: agent.name, role: 'review' },
      tools: toolbox.tools.filter(({ name }) => offered.has(name)),
      judge: (text) => turn.judge(text),
      budget: new Budget(TURN_TOKENS),
      contextTokens: AGENT_LIMITS.contextTokens,
      signal,
      onUsage: () => undefined,
      ...loopLogging(log),
    });
  } catch (error) {
    if (error instanceof OutsideFault) throw error;
    signal.throwIfAborted();
    if (!(error instanceof ModelError)) throw error;
    // The tool loop's messages for these two errors point to a review's settings, which a workflow does not have.
    const tooMuch = error instanceof ContextOverflow || error instanceof BudgetSpent;
    const why = tooMuch ? `The conversation is too long for ${model.name}. Split the task.` : error.message;
    throw new StepFailure(why, { cause: error });
  } finally {
    await toolbox.idle();
  }
}

const MOST_RUNS = 10;

/** A program has no tool calls, so it asks for a lookup in its reply, and is run again with the answer. */
async function askProgram<Reply>(turn: DeliberationTurn<Reply>): Promise<Reply> {
  const { run } = turn;
  const { name } = run.agent;
  const tools = openToolbox(run).tools.filter((tool) => run.actions.some((own) => own.name === tool.name));
  const offer = tools.length > 0 && `To call an allowed web action first, reply instead with ${LOOKUP.form}.`;
  let task = paragraphs(turn.instructions, turn.brief, run.task, offer);

  async function lookUp({ type, params }: ActionCall): Promise<string> {
    const tool = tools.find((each) => each.name === toolName(type));
    const answer = (await tool?.run(params).catch(messageOf)) ?? 'This is not an allowed web action.';
    return `You called ${clip(type, 60)} ${JSON.stringify(params)}:\n${answer}`;
  }

  for (let count = 0; count < MOST_RUNS; count++) {
    run.signal.throwIfAborted();
    const { output, code } = await runAgent({ ...run, task });
    const reply = output.replaceAll(task, '').trim();
    if (code === NEEDS_A_PERSON) throw new NeedsPerson(clipStart(reply, 4000) || NO_QUESTION);
    if (code !== 0) throw new StepFailure(`The agent ${name} failed with exit code ${code}. Its output is in the log.`);
    const wanted = readReply(reply, LOOKUP);
    const judgement = wanted
      ? { retry: paragraphs(...(await Promise.all(wanted.lookup.map(lookUp)))) }
      : await turn.judge(reply);
    if ('accept' in judgement) return judgement.accept;
    task = paragraphs(task, judgement.retry);
  }
  throw new StepFailure(
    `The agent ${name} ran ${MOST_RUNS} times in one turn, and gave no answer. Give it less to do.`,
  );
}

const SAVED_CHARACTERS = 128_000;

/** The allowed actions that only look something up, as tools. Each call is saved in the transcript. */
function lookupTools(role: DeliberationRole, context: ActionContext, transcript: Transcript): Tool[] {
  const allowed = allowedActions(context.policy).filter(({ type }) => context.network && actionTraits(type).lookup);
  return allowed.map(({ type, description, limits, parameters }) => {
    const { save_to: _, ...properties } = parameters.properties as Record<string, unknown>;
    return {
      name: toolName(type),
      description: `${actionTraits(type).lookup?.description ?? description} ${limits}`.trim(),
      parameters: { ...parameters, properties },
      async run(input) {
        const call = { type, params: { ...(input as Record<string, unknown>) } };
        const save = (ok: boolean, output: string): Promise<void> =>
          transcript.add({ type: 'lookup', role, call, ok, output: clip(output, SAVED_CHARACTERS) });
        try {
          // Only an approved plan writes files.
          if ((call.params.save_to ?? null) !== null) throw new StepFailure('Only a plan may use save_to.');
          const { output } = await runAction(call, context);
          await save(true, output);
          return output;
        } catch (error) {
          if (error instanceof StepFailure && !context.signal.aborted) await save(false, error.message);
          throw error;
        }
      },
    };
  });
}
