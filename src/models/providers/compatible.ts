import type { OpenAI } from 'openai';
import type { Conversation, Prompt, ToolDefinition, Turn } from '../model.js';
import { readEndpoint } from '../protocols/endpoint.js';
import { openaiClient, resultText } from '../protocols/openai-client.js';
import { FORMAT_PART, OptionalParts, effortParts, effortToSend } from '../protocols/optional-parts.js';
import { type ChatItem, readCompletion } from '../protocols/read-completion.js';
import { sendRequest } from '../protocols/send-request.js';
import { NO_TOOLS, type Provider, paragraphs } from './provider.js';

type Message = OpenAI.ChatCompletionMessageParam;

export const compatible: Provider = {
  argument: 'MODEL',
  needs: 'OPENAI_BASE_URL',
  optionalKey: 'OPENAI_API_KEY',
  automatic: false,
  allowedInRepository: true,

  async open(context) {
    const { name, model, queue } = context;
    const endpoint = readEndpoint(context, 'OPENAI');
    const client = await openaiClient(endpoint, context.env);

    function converse(prompt: Prompt, tools: readonly ToolDefinition[]): Conversation {
      const optional = new OptionalParts({
        usage: { named: /stream_options|include_usage/ },
        ...effortParts(name, /effort|reasoning|thinking/i),
        format: FORMAT_PART,
        userAfterTool: { named: /\buser\b.{0,30}\bafter\b.{0,30}\btool\b|must alternate/i, minor: true },
        toolChoice: { named: /tool.choice/i, minor: true },
        serverFields: { named: /reasoning|extra_content|extra inputs/i, minor: true },
        tools: {
          named: /\btool|function.call|schema|grammar/i,
          notice: (detail) => `${name} rejected tools (${detail}), so it worked from the prompt alone.`,
        },
      });
      const history: ChatItem[] = [];
      return {
        async send(turn, options) {
          const added = messagesOf(turn).map((message): ChatItem => ({ message }));
          const { text, calls, usage, items } = await optional.negotiate((sends) => {
            const withTools = tools.length > 0 && sends('tools');
            const effort = effortToSend(prompt, sends);
            // On many servers a schema keeps the model from calling tools, so it waits until only an answer is wanted.
            const schema = !withTools || turn.text ? prompt.answerSchema : undefined;
            const later = [...history, ...added].flatMap(({ message, asSent }, i, all): Message[] => {
              const followsTool = message.role === 'user' && all[i - 1]?.message.role === 'tool';
              if (followsTool && !sends('userAfterTool')) return [BETWEEN_TOOL_AND_USER, message];
              return [asSent && sends('serverFields') ? asSent : message];
            });
            const body: OpenAI.ChatCompletionCreateParamsStreaming = {
              model,
              stream: true,
              ...(sends('usage') ? { stream_options: { include_usage: true } } : {}),
              ...(effort ? { reasoning_effort: effort } : {}),
              ...(schema && sends('format') ? { response_format: formatParam(schema) } : {}),
              ...(withTools ? { tools: tools.map(toolParam) } : {}),
              ...(withTools && turn.final && sends('toolChoice') ? { tool_choice: 'none' } : {}),
              messages: [...opening(prompt, tools.length > 0 && !withTools), ...later],
            };
            return sendRequest(endpoint, queue, options, async (signal) => {
              const { data, response } = await client.chat.completions.create(body, { signal }).withResponse();
              return readCompletion(data, response, body);
            });
          }, options.onNotice);
          // A server may take tools and never show them to the model, as llama.cpp does if the chat template has none.
          const usedNoTool = history.length === 0 && calls.length === 0 && tools.length > 0 && optional.has('tools');
          if (usedNoTool && !turn.final && prompt.role === 'review') {
            options.onNotice(`${name} called no tool, so it worked from the prompt alone.`);
          }
          history.push(...added, ...items);
          return { text, calls, usage };
        },
      };
    }

    // One server can host models of any make, so only the name tells them apart.
    return { family: name, origin: endpoint.url.href, converse };
  },
};

/** Mistral takes no user message straight after a tool's result. */
const BETWEEN_TOOL_AND_USER: Message = { role: 'assistant', content: 'I have read the results.' };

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

function formatParam(schema: Record<string, unknown>): OpenAI.ResponseFormatJSONSchema {
  return { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } };
}
