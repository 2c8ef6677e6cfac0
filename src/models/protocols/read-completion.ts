import { randomBytes } from 'node:crypto';
import type { OpenAI } from 'openai';
import { estimateUsage } from '../budget.js';
import type { ToolCall, Usage } from '../model.js';
import type { ProtocolReply } from './send-request.js';
import { argumentsToEcho } from './tool-arguments.js';

type ChatMessage = OpenAI.ChatCompletionMessageParam;

/** A chunk or a whole completion. Servers leave out much that OpenAI always sends. */
interface CompletionChunk {
  choices?: { delta?: CompletionContent; message?: CompletionContent; finish_reason?: string | null }[];
  usage?: OpenAI.CompletionUsage | null;
  error?: unknown;
}

interface CompletionContent {
  content?: string | null;
  refusal?: string | null;
  /** Thinking, which some servers require back beside the tool calls that it led to. */
  reasoning_content?: string | null;
  tool_calls?: CallChunk[] | null;
}

interface CallChunk {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
}

const ENDINGS = new Map<string, ProtocolReply<ChatMessage>['ending']>([
  ['length', 'cut'],
  ['content_filter', 'refused'],
  ['error', 'stopped'],
  ['abort', 'stopped'],
]);
/** No context is smaller than this, so a lower count is a placeholder, not a sign of cutting. */
const SMALLEST_CONTEXT = 1000;

/** Reads a Chat Completions stream, or the plain JSON that some servers send in its place. */
export async function readCompletion(
  chunks: AsyncIterable<CompletionChunk>,
  response: Response,
  body: OpenAI.ChatCompletionCreateParams,
): Promise<ProtocolReply<ChatMessage>> {
  const plain = /\/json/i.test(response.headers.get('content-type') ?? '');
  const written = { content: '', refusal: '', reasoning_content: '' };
  const calls: (ToolCall & { index?: number })[] = [];
  // A whole body is complete even if it does not say so.
  let finish = plain ? 'stop' : undefined;
  let counts: CompletionChunk['usage'];
  for await (const piece of plain ? [(await response.json()) as CompletionChunk] : chunks) {
    if (piece.error) throw Object.assign(new Error(JSON.stringify(piece.error)), { error: piece.error });
    const choice = piece.choices?.[0];
    const content = choice?.delta ?? choice?.message ?? {};
    for (const key of ['content', 'refusal', 'reasoning_content'] as const) written[key] += content[key] ?? '';
    content.tool_calls?.forEach((call, index) => addCall(calls, plain ? { ...call, index } : call));
    finish = choice?.finish_reason || finish;
    counts = piece.usage ?? counts;
  }

  const named = calls.map(({ id, name, arguments: text }) => ({ id: id || newId(), name, arguments: text }));
  const items = [echo(written.content, written.reasoning_content, named)];
  const usage = usageOf(counts) ?? estimateUsage(JSON.stringify(body), JSON.stringify(items));
  const reply = { text: written.content, calls: named, usage, items };
  if (wasCut(body.messages, usage.inputTokens)) {
    return { ...reply, ending: 'overflow', detail: `the server read only ${usage.inputTokens} tokens of the prompt` };
  }
  if (written.refusal) return { ...reply, ending: 'refused', detail: written.refusal };
  return { ...reply, ending: finish ? (ENDINGS.get(finish) ?? 'complete') : 'stopped', detail: finish };
}

/** Some servers number no call, or give all of them one number, so a new id also starts a new call. */
function addCall(calls: (ToolCall & { index?: number })[], { index, id, function: part }: CallChunk): void {
  let call = calls.findLast((earlier) => earlier.index === index);
  if (!call || (id && call.id && id !== call.id)) calls.push((call = { index, id: '', name: '', arguments: '' }));
  call.id ||= id ?? '';
  call.name ||= part?.name ?? '';
  const more = part?.arguments ?? '';
  call.arguments += typeof more === 'string' ? more : JSON.stringify(more);
}

/** Nine letters and digits is the only form of id that every chat template accepts. */
function newId(): string {
  return randomBytes(5).toString('hex').slice(0, 9);
}

function echo(content: string, reasoning: string, calls: ToolCall[]): ChatMessage {
  if (calls.length === 0) return { role: 'assistant', content };
  return {
    role: 'assistant',
    content,
    ...(reasoning ? { reasoning_content: reasoning } : {}),
    tool_calls: calls.map(({ id, name, arguments: text }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(argumentsToEcho(text)) },
    })),
  };
}

/** Ollama drops what does not fit and answers anyway. A word takes at least a token, so far fewer tokens show it. */
function wasCut(messages: ChatMessage[], inputTokens: number): boolean {
  const sent = messages.flatMap(({ role, content }) =>
    role !== 'assistant' && typeof content === 'string' ? content : [],
  );
  const words = sent.join(' ').match(/[\p{L}\p{M}\p{N}]+/gu)?.length ?? 0;
  return inputTokens >= SMALLEST_CONTEXT && inputTokens < words * 0.6;
}

function usageOf(counts: CompletionChunk['usage']): Usage | undefined {
  if (!counts?.prompt_tokens) return undefined;
  const cachedTokens = counts.prompt_tokens_details?.cached_tokens ?? 0;
  return { requests: 1, inputTokens: counts.prompt_tokens, cachedTokens, outputTokens: counts.completion_tokens ?? 0 };
}
