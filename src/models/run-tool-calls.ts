import { messageOf } from '../system/errors.js';
import { unknownName } from '../system/unknown-name.js';
import { clip } from '../system/words.js';
import { BadToolInput, type Tool, type ToolCall, type ToolResult } from './model.js';
import { parseArguments } from './parse-arguments.js';

export interface CallOutcome extends ToolResult {
  /** The model wrote the call wrongly, as opposed to a well-formed call that failed. */
  broken: boolean;
}

export type OnCall = (call: { name: string; input: unknown }) => void;

/** Starts the calls in order and runs them together. Every call gets a result, as the providers require. */
export function runToolCalls(
  calls: readonly ToolCall[],
  tools: readonly Tool[],
  onCall: OnCall,
): Promise<CallOutcome[]> {
  return Promise.all(calls.map((call) => runCall(call, tools, onCall)));
}

async function runCall(call: ToolCall, tools: readonly Tool[], onCall: OnCall): Promise<CallOutcome> {
  const { id, name } = call;
  const broken = (output: string): CallOutcome => ({ id, output, isError: true, broken: true });
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) {
    const known = tools.map((candidate) => candidate.name);
    return broken(known.length > 0 ? unknownName('tool', clip(name, 80), known) : 'There are no tools to call.');
  }
  const input = parseArguments(call.arguments);
  if (input === undefined) return broken(`The arguments of ${name} are not valid JSON: ${clip(call.arguments, 200)}`);
  onCall({ name, input });
  try {
    return { id, output: await tool.run(input), isError: false, broken: false };
  } catch (error) {
    return { id, output: messageOf(error) || `${name} failed.`, isError: true, broken: error instanceof BadToolInput };
  }
}
