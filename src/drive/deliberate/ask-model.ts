import { Budget, BudgetSpent } from '../../models/budget.js';
import { ContextOverflow, ModelError } from '../../models/model-error.js';
import type { ModelSpec } from '../../models/model-spec.js';
import { openModels } from '../../models/open-models.js';
import { paragraphs } from '../../models/providers/provider.js';
import { runToolLoop } from '../../models/run-tool-loop.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { AGENT_LIMITS } from '../agents/built-in-agent.js';
import { loopLogging } from '../agents/loop-logging.js';
import { openToolbox } from '../agents/tools/open-toolbox.js';
import type { DeliberationTurn } from './turn.js';

const READING_TOOLS = ['read', 'list', 'grep'];
const TURN_TOKENS = 1_000_000;

/** The runner calls the model, which can read the workspace and look things up, and can change nothing. */
export async function askModel<Reply>(spec: ModelSpec, turn: DeliberationTurn<Reply>): Promise<Reply> {
  const { run } = turn;
  const { agent, task, log, signal } = run;
  const model = await openModels({ env: run.env, cwd: run.startDir })(spec);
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
    signal.throwIfAborted();
    if (!(error instanceof ModelError)) throw error;
    // The loop's own words for these two name a review's settings.
    const tooMuch = error instanceof ContextOverflow || error instanceof BudgetSpent;
    const why = tooMuch ? `The conversation is too long for ${model.name}. Split the task.` : error.message;
    throw new StepFailure(why, { cause: error });
  } finally {
    await toolbox.idle();
  }
}
