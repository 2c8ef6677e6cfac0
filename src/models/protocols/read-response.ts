import type { OpenAI } from 'openai';
import { estimateUsage } from '../budget.js';
import type { Usage } from '../model.js';
import type { ProtocolReply } from './send-request.js';
import { argumentsToEcho } from './tool-arguments.js';

type ResponseItem = OpenAI.Responses.ResponseInputItem;
type Output = OpenAI.Responses.ResponseOutputItem;
type Response = OpenAI.Responses.Response;

/** Reads a Responses stream. */
export async function readResponse(
  events: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
  sent: string,
  billed: (usage: Usage) => void,
): Promise<ProtocolReply<ResponseItem>> {
  const streamed: Output[] = [];
  let response: Response | undefined;
  for await (const event of events) {
    if (event.type === 'error') throw streamError(event);
    if (event.type === 'response.output_item.done') streamed.push(event.item);
    if ('response' in event) response = event.response;
  }

  // Some gateways leave the closing event's output empty.
  const output = response?.output?.length ? response.output : streamed;
  const usage = usageOf(response) ?? estimateUsage(sent, JSON.stringify(output));
  if (response?.error) {
    billed(usage);
    throw streamError(response.error);
  }
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  const refusal = parts.find((part) => part.type === 'refusal');
  return {
    ending: refusal ? 'refused' : endingOf(response),
    detail: refusal?.refusal ?? response?.incomplete_details?.reason,
    text: parts.flatMap((part) => (part.type === 'output_text' ? part.text : [])).join('\n'),
    calls: output.flatMap((item) =>
      item.type === 'function_call' ? { id: item.call_id, name: item.name, arguments: item.arguments } : [],
    ),
    usage,
    items: output.flatMap(echo),
  };
}

/** In the shape of the SDK's own errors. */
function streamError(error: { code: string | null; message: string }): Error {
  return Object.assign(new Error(error.message), { error });
}

function endingOf(response: Response | undefined): ProtocolReply<ResponseItem>['ending'] {
  if (response?.status === 'completed') return 'complete';
  const reason = response?.incomplete_details?.reason;
  if (reason === 'max_output_tokens') return 'cut';
  return reason === 'content_filter' ? 'refused' : 'stopped';
}

function echo(item: Output): ResponseItem[] {
  if (item.type === 'function_call') return [{ ...item, arguments: JSON.stringify(argumentsToEcho(item.arguments)) }];
  // Without its content, reasoning refers to a stored response, and none is stored.
  if (item.type === 'reasoning') return item.encrypted_content ? [item] : [];
  return item.type === 'message' ? [item] : [];
}

function usageOf(response: Response | undefined): Usage | undefined {
  if (!response?.usage?.input_tokens) return undefined;
  const { input_tokens: inputTokens, output_tokens: output, input_tokens_details: details } = response.usage;
  return { requests: 1, inputTokens, cachedTokens: details?.cached_tokens ?? 0, outputTokens: output ?? 0 };
}
