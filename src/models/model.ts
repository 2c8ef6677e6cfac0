/** The port that every provider implements. */
export interface Model {
  /** As reports show it, such as `anthropic:claude-sonnet-5-6`. */
  readonly name: string;
  /** Models of one family tend to share their mistakes. */
  readonly family: string;
  /** What, besides the name, decides who answers: an endpoint, or a program's hash. A stored result depends on it. */
  readonly origin: string;
  /** Whether its provider is known to cache the start of a prompt. */
  readonly caches?: boolean;
  /** True for a program, which cannot call the tools that it is given. */
  readonly ignoresTools?: boolean;
  converse(prompt: Prompt, tools: readonly ToolDefinition[]): Conversation;
}

/** How hard a model should think. `auto` sends no setting, and so leaves it to the model. */
export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max', 'auto'] as const;
export type Effort = (typeof EFFORTS)[number];

export interface Prompt {
  /** Standing instructions, the same for every lens. */
  system: string;
  /** The dossier, the same bytes for every lens. Providers put their cache breakpoint after it. */
  shared: string;
  /** What this conversation alone is asked. */
  task: string;
  lens: string;
  role: 'review' | 'challenge' | 'prove' | 'ask';
  effort?: Effort;
  /** A strict JSON Schema of the last reply, for providers that can hold a model to one. */
  answerSchema?: Record<string, unknown>;
  /** The path of a folder that holds the head's files, for a model with file tools of its own. Made when first asked. */
  folder?: () => Promise<string>;
}

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema of type `object`. */
  parameters: Record<string, unknown>;
}

export interface Tool extends ToolDefinition {
  /** Throws `BadToolInput` when the arguments do not fit. What it returns is sent to the model as it is. */
  run(input: unknown): Promise<string>;
}

export class BadToolInput extends Error {
  override name = 'BadToolInput';
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON as the model wrote it, which may be empty or broken. */
  arguments: string;
}

export interface ToolResult {
  id: string;
  output: string;
  isError: boolean;
}

/** What follows the model's last reply. The opening turn is empty: the prompt alone is sent. */
export interface Turn {
  results?: readonly ToolResult[];
  text?: string;
  /** The reply is to call no tool, where the provider can see to that. It may cost the prompt cache. */
  final?: boolean;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  usage: Usage;
}

/** Keeps the history in the provider's own form, so that thinking and reasoning items go back unchanged. */
export interface Conversation {
  send(turn: Turn, options: SendOptions): Promise<Reply>;
}

export interface SendOptions {
  signal: AbortSignal;
  /** Something that the reader of the transcript should know, such as a server that refused tools. */
  onNotice: (text: string) => void;
  /** A request that gave no reply, whether or not another follows. `Reply.usage` covers only the one that did. */
  onFailedRequest?(usage: Usage): void;
  /** The provider is down or busy, and the request may be sent again. */
  onUnavailable?(error: ModelUnavailable): void;
}

export interface Usage {
  requests: number;
  /** All input tokens, the cached ones included. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
}

export function noUsage(): Usage {
  return { requests: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    requests: a.requests + b.requests,
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

/** A model could not give an answer. The message says why, and what to change. */
export class ModelError extends Error {
  override name = 'ModelError';
}

/** The provider serves no request at present, whatever is asked: it is down, or does not take the key. */
export class ModelUnavailable extends ModelError {
  constructor(
    message: string,
    /** Whether a wait of minutes may mend it. */
    readonly mayPass: boolean,
  ) {
    super(message);
  }
}

/** The model, or a filter in front of it, declined. Another model may well answer. */
export class ModelRefusal extends ModelError {}

/** The conversation does not fit the model. The caller can cure this by sending less. */
export class ContextOverflow extends ModelError {
  override name = 'ContextOverflow';
  /** The estimated size of the request, once the tool loop has added it. */
  tokens?: number;
}
