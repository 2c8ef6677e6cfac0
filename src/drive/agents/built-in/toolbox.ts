import pLimit from 'p-limit';
import { BadToolInput, type Tool } from '../../../models/index.js';
import { type Redactor, clip, createRedactor, messageOf } from '../../../system/index.js';
import type { AgentAttempt } from '../agent-kind.js';
import { grep, list, read, replace, write } from './file-tools.js';
import { runCommand } from './run-tool.js';

const TOOLS = [read, list, grep, write, replace, runCommand];
const MOST_CHARACTERS = 32_000;
const MASKED_CHARACTERS = 4 * MOST_CHARACTERS;

interface Toolbox {
  tools: Tool[];
  redactor: Redactor;
  /** Resolves when no call is under way. After an abort, that is when its processes are gone. */
  idle(): Promise<void>;
}

/**
 * Calls run one at a time, in order, because each may depend on the last. Answers and errors are masked and bounded.
 */
export function openToolbox(run: AgentAttempt): Toolbox {
  const stepVariables = Object.entries(run.stepEnv).map(([name, value]) => [`STEP_${name}`, value]);
  const redactor = createRedactor({ ...run.env, ...Object.fromEntries(stepVariables) });
  const inTurn = pLimit(1);

  async function present(text: string): Promise<string> {
    const masked = await redactor.text(clip(text, MASKED_CHARACTERS));
    const whole = masked.length <= MOST_CHARACTERS && text.length <= MASKED_CHARACTERS;
    return whole ? masked : `${clip(masked, MOST_CHARACTERS)}\n[The rest is not shown. Ask for less.]`;
  }

  async function call(tool: Tool, input: unknown): Promise<string> {
    run.signal.throwIfAborted();
    try {
      return await present(await tool.run(input));
    } catch (error) {
      const message = await present(messageOf(error));
      if (!run.signal.aborted) run.log(`✗ ${tool.name}: ${clip(message, 300)}\n`);
      throw error instanceof BadToolInput ? new BadToolInput(message) : new Error(message);
    }
  }

  const tools = [...TOOLS.map((make) => make({ run, redactor })), ...run.actions].map((tool): Tool => ({
    ...tool,
    run: (input) => inTurn(call, tool, input),
  }));
  return { tools, redactor, idle: () => inTurn(() => undefined) };
}
