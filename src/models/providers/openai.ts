import type { OpenAI } from 'openai';
import type { Conversation, Prompt, ToolDefinition, Turn } from '../model.js';
import { type KnownFault, readEndpoint } from '../protocols/endpoint.js';
import { openaiClient, resultText } from '../protocols/openai-client.js';
import { FORMAT_PART, OptionalParts, effortParts, effortToSend } from '../protocols/optional-parts.js';
import { prefixKey } from '../protocols/prompt-cache.js';
import { readResponse } from '../protocols/read-response.js';
import { sendRequest } from '../protocols/send-request.js';
import type { Provider } from './provider.js';

type Item = OpenAI.Responses.ResponseInputItem;

const AZURE_FAULTS: KnownFault[] = [
  {
    said: /^404 .*DeploymentNotFound/,
    what: 'is not a deployment of this Azure resource',
    cure: 'Write openai:DEPLOYMENT, with the name that the deployment has in the portal, which may not be that of its model.',
  },
  {
    said: /^404 404 Resource not found/,
    what: 'was asked at a path that Azure does not serve',
    cure: 'Set OPENAI_BASE_URL to https://RESOURCE.openai.azure.com/openai/v1.',
  },
];

export const openai: Provider = {
  argument: 'MODEL',
  defaultModel: 'gpt-6.1-terra',
  needs: 'OPENAI_API_KEY',
  automatic: true,
  allowedInRepository: true,

  async open(context) {
    const endpoint = { ...readEndpoint(context, 'OPENAI', 'https://api.openai.com/v1'), knownFaults: AZURE_FAULTS };
    const client = await openaiClient(endpoint, context.env);

    function converse(prompt: Prompt, tools: readonly ToolDefinition[]): Conversation {
      const optional = new OptionalParts({
        breakpoint: { named: /prompt_cache_breakpoint/ },
        encrypted: { named: /encrypted.content.{0,20}not supported/i },
        ...effortParts(context.name, /effort|reasoning/i),
        format: FORMAT_PART,
      });
      const history: Item[] = [];
      const cacheKey = prefixKey(prompt, tools);
      const schema = prompt.answerSchema;
      return {
        async send(turn, options) {
          const added = itemsOf(turn);
          const { text, calls, usage, items } = await optional.negotiate((sends) => {
            const effort = effortToSend(prompt, sends);
            const body: OpenAI.Responses.ResponseCreateParamsStreaming = {
              model: context.model,
              stream: true,
              // Nothing is kept on the server, so the reasoning travels with the conversation.
              store: false,
              ...(sends('encrypted') ? { include: ['reasoning.encrypted_content'] } : {}),
              ...(effort ? { reasoning: { effort } } : {}),
              ...(schema && sends('format')
                ? { text: { format: { type: 'json_schema', name: 'answer', strict: true, schema } } }
                : {}),
              prompt_cache_key: cacheKey,
              instructions: prompt.system,
              ...(tools.length > 0 ? { tools: tools.map(toolParam) } : {}),
              ...(tools.length > 0 && turn.final ? { tool_choice: 'none' } : {}),
              input: [opening(prompt, sends('breakpoint')), ...history, ...added],
            };
            return sendRequest(endpoint, context.queue, options, async (signal, billed) =>
              readResponse(await client.responses.create(body, { signal }), JSON.stringify(body), billed),
            );
          }, options.onNotice);
          history.push(...added, ...items);
          return { text, calls, usage };
        },
      };
    }

    return { family: 'openai', origin: endpoint.url.href, caches: true, converse };
  },
};

function opening({ shared, task }: Prompt, breakpoint: boolean): Item {
  const parts: OpenAI.Responses.ResponseInputText[] = [
    { type: 'input_text', text: shared, ...(breakpoint ? { prompt_cache_breakpoint: { mode: 'explicit' } } : {}) },
    { type: 'input_text', text: task },
  ];
  return { role: 'user', content: parts.filter(({ text }) => text.trim()) };
}

function itemsOf({ results = [], text }: Turn): Item[] {
  const outputs = results.map((result): Item => ({
    type: 'function_call_output',
    call_id: result.id,
    output: resultText(result),
  }));
  return text ? [...outputs, { role: 'user', content: [{ type: 'input_text', text }] }] : outputs;
}

/** Strict mode, the default here, would make every optional parameter required. */
function toolParam({ name, description, parameters }: ToolDefinition): OpenAI.Responses.FunctionTool {
  return { type: 'function', name, description, parameters, strict: false };
}
