import type { OpenAI } from 'openai';
import type { Conversation, Prompt, ToolDefinition, Turn } from '../model.js';
import { readEndpoint } from '../protocols/endpoint.js';
import { OptionalParts, openaiClient, resultText } from '../protocols/openai-client.js';
import { readCompletion } from '../protocols/read-completion.js';
import { sendRequest } from '../protocols/send-request.js';
import { NO_TOOLS, type Provider, paragraphs } from './provider.js';

type Message = OpenAI.ChatCompletionMessageParam;

const USAGE = ['usage', /stream_options|include_usage/] as const;
const TOOLS = ['tools', /\btool|function.call|schema|grammar/i] as const;

export const compatible: Provider = {
  argument: 'MODEL',
  needs: 'OPENAI_BASE_URL',
  optionalKey: 'OPENAI_API_KEY',
  automatic: false,
  allowedInRepository: true,

  async open(context) {
    const endpoint = readEndpoint(context, 'OPENAI');
    const client = await openaiClient(endpoint, context.env);

    function converse(prompt: Prompt, tools: readonly ToolDefinition[]): Conversation {
      const optional = new OptionalParts<'usage' | 'tools'>(tools.length > 0 ? [USAGE, TOOLS] : [USAGE]);
      const history: Message[] = [];
      const bodyWith = (added: Message[]): OpenAI.ChatCompletionCreateParamsStreaming => ({
        model: context.model,
        stream: true,
        ...(optional.has('usage') ? { stream_options: { include_usage: true } } : {}),
        ...(optional.has('tools') ? { tools: tools.map(toolParam) } : {}),
        messages: [...opening(prompt, tools.length > 0 && !optional.has('tools')), ...history, ...added],
      });
      return {
        async send(turn, options) {
          const added = messagesOf(turn);
          const { text, calls, usage, items } = await optional.negotiate(
            () => {
              const body = bodyWith(added);
              return sendRequest(endpoint, context.queue, options, async (signal) => {
                const { data, response } = await client.chat.completions.create(body, { signal }).withResponse();
                return readCompletion(data, response, body);
              });
            },
            (part, detail) => {
              if (part !== 'tools') return;
              options.onNotice(`${context.name} rejected tools (${detail}), so it worked from the prompt alone.`);
            },
          );
          // A server may take tools and never show them to the model, as llama.cpp does if the chat template has none.
          if (history.length === 0 && calls.length === 0 && optional.has('tools')) {
            options.onNotice(`${context.name} called no tool, so it worked from the prompt alone.`);
          }
          history.push(...added, ...items);
          return { text, calls, usage };
        },
      };
    }

    // One server can host models of any make, so only the name tells them apart.
    return { family: context.name, origin: endpoint.url.href, converse };
  },
};

/** One user message with plain text: many chat templates accept neither two in a row nor a list of parts. */
function opening({ system, shared, task }: Prompt, toolsWithheld: boolean): Message[] {
  const user: Message = { role: 'user', content: paragraphs(shared, task, toolsWithheld && NO_TOOLS) };
  return system.trim() ? [{ role: 'system', content: system }, user] : [user];
}

function messagesOf({ results = [], text }: Turn): Message[] {
  const outputs = results.map((result): Message => ({
    role: 'tool',
    tool_call_id: result.id,
    content: resultText(result),
  }));
  return text ? [...outputs, { role: 'user', content: text }] : outputs;
}

function toolParam({ name, description, parameters }: ToolDefinition): OpenAI.ChatCompletionTool {
  return { type: 'function', function: { name, description, parameters } };
}
