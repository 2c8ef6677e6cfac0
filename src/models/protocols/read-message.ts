import type Anthropic from '@anthropic-ai/sdk';
import { estimateUsage } from '../budget.js';
import type { Usage } from '../model.js';
import type { ProtocolReply } from './send-request.js';
import { argumentsToEcho } from './tool-arguments.js';

type Ending = ProtocolReply<unknown>['ending'];
type Counts = Partial<Anthropic.MessageDeltaUsage>;

const ENDINGS: Partial<Record<Anthropic.StopReason, Ending>> = {
  end_turn: 'complete',
  tool_use: 'complete',
  stop_sequence: 'complete',
  max_tokens: 'cut',
  refusal: 'refused',
  model_context_window_exceeded: 'overflow',
};

interface MessageBlock {
  block: Anthropic.ContentBlock;
  /** A tool call's arguments as written. The SDK's own reader completes broken ones by guessing. */
  json: string;
}

/** Reads a Messages stream. */
export async function readMessage(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  sent: string,
  billed: (usage: Usage) => void,
): Promise<ProtocolReply<Anthropic.ContentBlockParam>> {
  const byIndex = new Map<number, MessageBlock>();
  let counts: Counts = {};
  let stop: Anthropic.RawMessageDeltaEvent.Delta | undefined;
  const count = (more: Counts | undefined): void => {
    counts = { ...counts, ...Object.fromEntries(Object.entries(more ?? {}).filter(([, value]) => value !== null)) };
    billed(usageOf(counts));
  };
  for await (const event of events) {
    if (event.type === 'message_start') count(event.message.usage);
    if (event.type === 'content_block_start') byIndex.set(event.index, { block: { ...event.content_block }, json: '' });
    if (event.type === 'content_block_delta') extend(byIndex.get(event.index), event.delta);
    if (event.type === 'message_delta') {
      stop = event.delta;
      count(event.usage);
    }
  }

  const parts = [...byIndex.values()];
  const items = parts.flatMap(echo);
  const usage = usageOf(counts);
  return {
    ending: (stop?.stop_reason && ENDINGS[stop.stop_reason]) ?? 'stopped',
    detail: stop?.stop_details?.explanation ?? stop?.stop_details?.category ?? stop?.stop_reason,
    text: parts.map(({ block }) => (block.type === 'text' ? block.text : '')).join(''),
    calls: parts.flatMap(({ block, json }) =>
      block.type === 'tool_use' ? { id: block.id, name: block.name, arguments: written(block, json) } : [],
    ),
    usage: usage.inputTokens > 0 ? usage : estimateUsage(sent, JSON.stringify(items)),
    items,
  };
}

function extend(part: MessageBlock | undefined, delta: Anthropic.RawContentBlockDelta): void {
  if (!part) return;
  const { block } = part;
  if (delta.type === 'input_json_delta') part.json += delta.partial_json;
  if (delta.type === 'text_delta' && block.type === 'text') block.text += delta.text;
  if (delta.type === 'thinking_delta' && block.type === 'thinking') block.thinking += delta.thinking;
  if (delta.type === 'signature_delta' && block.type === 'thinking') block.signature = delta.signature;
}

/** Thinking goes back exactly as it came. A blank text block, which models do write, would be rejected. */
function echo({ block, json }: MessageBlock): Anthropic.ContentBlockParam[] {
  if (block.type === 'text') return block.text.trim() ? [{ type: 'text', text: block.text }] : [];
  if (block.type === 'tool_use') return [{ ...block, input: argumentsToEcho(written(block, json)) }];
  return [block as Anthropic.ContentBlockParam];
}

/** Some gateways put the whole input in the opening block and send no deltas. */
function written(block: Anthropic.ToolUseBlock, json: string): string {
  return json || JSON.stringify(block.input ?? {});
}

function usageOf(counts: Counts): Usage {
  const cachedTokens = counts.cache_read_input_tokens ?? 0;
  const inputTokens = (counts.input_tokens ?? 0) + (counts.cache_creation_input_tokens ?? 0) + cachedTokens;
  return { requests: 1, inputTokens, cachedTokens, outputTokens: counts.output_tokens ?? 0 };
}
