import type * as z from 'zod/mini';
import type { Tool } from '../../../models/model.js';
import { toolInput } from '../../../models/tool-input.js';
import type { Redactor } from '../../../system/redact.js';
import type { AgentAttempt } from '../agent-kind.js';

interface AgentToolContext {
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
