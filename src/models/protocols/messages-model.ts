import type Anthropic from '@anthropic-ai/sdk';
import type { Conversation, Model, Prompt, SendOptions, ToolDefinition, Turn } from '../model.js';
import type { Endpoint } from './endpoint.js';
import { FORMAT_PART, OptionalParts, type Sends, effortParts, effortToSend } from './optional-parts.js';
import { CacheWarmer, prefixKey } from './prompt-cache.js';
import { readMessage } from './read-message.js';
import type { RequestQueue } from './request-queue.js';
import { type ProtocolReply, sendRequest } from './send-request.js';

/** Thinking counts against the cap. A model that rejects one gets the next. */
const OUTPUT_CAPS = { long: 64_000, medium: 32_000, short: 8192 };
const CAP_PART = { named: /max_tokens|max(imum)? (output )?tokens/i };
const BREAKPOINT = { cache_control: { type: 'ephemeral' } } as const;

type Part = 'longOutput' | 'mediumOutput' | 'thinking' | 'topEffort' | 'effort' | 'format';
type Events = AsyncIterable<Anthropic.RawMessageStreamEvent>;
type UserBlock = Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam;

/** A client of one of Anthropic's SDKs. A cloud's client turns the request into that cloud's own form. */
type MessagesClient = Pick<Anthropic, 'post'>;

/** A model behind the Messages API, whoever serves it. */
export function messagesModel(client: MessagesClient, endpoint: Endpoint, queue: RequestQueue): Omit<Model, 'name'> {
  const warmer = new CacheWarmer();

  function request(
    body: Anthropic.MessageCreateParamsStreaming,
    options: SendOptions,
    release: () => void,
  ): Promise<ProtocolReply<Anthropic.ContentBlockParam>> {
    return sendRequest(endpoint, queue, options, async (signal, billed) => {
      try {
        const events = await client.post<Events>('/v1/messages', { body, signal, stream: true });
        // The stream's first event is the first to say what is billed.
        return await readMessage(events, JSON.stringify(body), (usage) => {
          release();
          billed(usage);
        });
      } finally {
        // Not at once: if this was a rate limit, the queue must hear of it before the others are sent.
        setImmediate(release);
      }
    });
  }

  function converse(prompt: Prompt, tools: readonly ToolDefinition[]): Conversation {
    const history: Anthropic.MessageParam[] = [];
    const prefix = prefixKey(prompt, tools);
    const optional = new OptionalParts({
      longOutput: CAP_PART,
      mediumOutput: CAP_PART,
      thinking: { named: /thinking/i, minor: true },
      ...effortParts(endpoint.name, /effort|output_config(?!\.)/i),
      format: FORMAT_PART,
    });
    return {
      async send(turn, options) {
        const content = [...(history.length === 0 ? opening(prompt) : []), ...blocksOf(turn)];
        // Only the newest turn is marked, because a request may hold no more than four breakpoints.
        const marked = content.map((block, i) => (i === content.length - 1 ? { ...block, ...BREAKPOINT } : block));
        const bodyOf = (sends: Sends<Part>): Anthropic.MessageCreateParamsStreaming => ({
          model: endpoint.model,
          stream: true,
          ...outputSettings(prompt, sends),
          ...(prompt.system.trim() ? { system: textBlocks(prompt.system) } : {}),
          ...(tools.length > 0 ? { tools: tools.map(toolParam) } : {}),
          ...(tools.length > 0 && turn.final ? { tool_choice: { type: 'none' } } : {}),
          messages: [...history, { role: 'user', content: marked }],
        });
        const { text, calls, usage, items } = await warmer.run(prefix, options.signal, (release) =>
          optional.negotiate((sends) => request(bodyOf(sends), options, release), options.onNotice),
        );
        history.push({ role: 'user', content }, { role: 'assistant', content: items });
        return { text, calls, usage };
      },
    };
  }

  return { family: 'anthropic', origin: endpoint.url.href, caches: true, converse };
}

function outputSettings(
  prompt: Prompt,
  sends: Sends<Part>,
): Pick<Anthropic.MessageCreateParams, 'max_tokens' | 'thinking' | 'output_config'> {
  const { answerSchema: schema, effort: wanted = 'auto' } = prompt;
  const effort = effortToSend(prompt, sends);
  const format = schema && sends('format') ? ({ type: 'json_schema', schema } as const) : undefined;
  return {
    max_tokens: OUTPUT_CAPS[sends('longOutput') ? 'long' : sends('mediumOutput') ? 'medium' : 'short'],
    // Some models think only when they are asked to.
    ...(wanted !== 'auto' && sends('thinking') ? { thinking: { type: 'adaptive' } } : {}),
    ...(effort || format ? { output_config: { effort, format } } : {}),
  };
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
