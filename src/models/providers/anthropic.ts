import type Anthropic from '@anthropic-ai/sdk';
import type { ClientOptions } from '@anthropic-ai/sdk';
import type { Environment } from '../../system/environment.js';
import type { Conversation, Prompt, ToolDefinition, Turn } from '../model.js';
import { ask } from '../transport/ask.js';
import { clientOptions } from '../transport/client-options.js';
import { type Endpoint, readEndpoint } from '../transport/endpoint.js';
import type { Provider } from './provider.js';
import { readMessage } from './read-message.js';

/** Thinking counts against it. Every current model allows at least this many. */
const MAX_OUTPUT_TOKENS = 32_000;
const BREAKPOINT = { cache_control: { type: 'ephemeral' } } as const;

type UserBlock = Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam;

export const anthropic: Provider = {
  argument: 'MODEL',
  defaultModel: 'claude-sonnet-5-6',
  needs: 'ANTHROPIC_API_KEY',
  automatic: true,
  allowedInRepository: true,

  async open(context) {
    const endpoint = readEndpoint(context, 'ANTHROPIC', 'https://api.anthropic.com');
    const client = await createClient(endpoint, context.env);

    function converse(prompt: Prompt, tools: readonly ToolDefinition[]): Conversation {
      const history: Anthropic.MessageParam[] = [];
      return {
        async send(turn, options) {
          const content = [...(history.length === 0 ? opening(prompt) : []), ...blocksOf(turn)];
          // Only the newest turn is marked, because a request may hold no more than four breakpoints.
          const marked = content.map((block, i) => (i === content.length - 1 ? { ...block, ...BREAKPOINT } : block));
          const body: Anthropic.MessageCreateParamsStreaming = {
            model: context.model,
            max_tokens: MAX_OUTPUT_TOKENS,
            stream: true,
            ...(prompt.system.trim() ? { system: textBlocks(prompt.system) } : {}),
            ...(tools.length > 0 ? { tools: tools.map(toolParam) } : {}),
            messages: [...history, { role: 'user', content: marked }],
          };
          const { text, calls, usage, items } = await ask(endpoint, context.queue, options, async (signal, billed) =>
            readMessage(await client.messages.create(body, { signal }), JSON.stringify(body), billed),
          );
          history.push({ role: 'user', content }, { role: 'assistant', content: items });
          return { text, calls, usage };
        },
      };
    }

    return { family: 'anthropic', origin: endpoint.url.href, converse };
  },
};

async function createClient(endpoint: Endpoint, env: Environment): Promise<Anthropic> {
  const { default: Sdk } = await import('@anthropic-ai/sdk');
  const client = new Sdk({
    ...(await clientOptions(endpoint, env)),
    apiKey: endpoint.key,
    authToken: null,
    webhookKey: null,
    openTelemetry: false,
    streamIdleTimeout: null,
  });
  // The SDK fills these from `process.env`, and no option stops it. A test fails if it renames the field.
  (client as unknown as { _options: ClientOptions })._options.defaultHeaders = undefined;
  return client;
}

function opening({ shared, task }: Prompt): UserBlock[] {
  return [...textBlocks(shared).map((block) => ({ ...block, ...BREAKPOINT })), ...textBlocks(task)];
}

function blocksOf({ results = [], text = '' }: Turn): UserBlock[] {
  const answers = results.map(({ id, output, isError }): UserBlock => ({
    type: 'tool_result',
    tool_use_id: id,
    content: textBlocks(output),
    is_error: isError,
  }));
  return [...answers, ...textBlocks(text)];
}

/** The API rejects a blank block, and half of a surrogate pair, which cutting text to a length can leave. */
function textBlocks(text: string): Anthropic.TextBlockParam[] {
  return text.trim() ? [{ type: 'text', text: text.replace(/\p{Surrogate}/gu, '\uFFFD') }] : [];
}

function toolParam({ name, description, parameters }: ToolDefinition): Anthropic.Tool {
  return { name, description, input_schema: { ...parameters, type: 'object' } };
}
