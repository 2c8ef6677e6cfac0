import type * as z from 'zod/mini';
import { type Tool, toolInput } from '../../../models/index.js';
import type { Redactor } from '../../../system/index.js';
import type { AgentAttempt } from '../agent-kind.js';

export interface AgentToolContext {
  run: AgentAttempt;
  redactor: Redactor;
}

interface AgentToolDefinition<Shape extends z.core.$ZodShape> {
  name: string;
  description: string;
  input: Shape;
  run(input: z.infer<z.ZodMiniObject<Shape>>, bench: AgentToolContext): Promise<string>;
}

/** Unlike a review's tools, these take an empty string at its word: it is an empty file, or a deletion. */
export function agentTool<Shape extends z.core.$ZodShape>(
  definition: AgentToolDefinition<Shape>,
): (bench: AgentToolContext) => Tool {
  const { name, description } = definition;
  const { parameters, parse } = toolInput(name, definition.input);
  return (bench) => ({
    name,
    description,
    parameters,
    async run(input) {
      const given = Object.entries(input ?? {}).filter(([, value]) => value !== null);
      return definition.run(parse(Object.fromEntries(given)), bench);
    },
  });
}
