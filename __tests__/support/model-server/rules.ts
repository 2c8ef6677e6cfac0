import { createHash } from 'node:crypto';

export class Refusal extends Error {
  constructor(
    message,
    public status,
    /** In place of the protocol's own. */
    public body?,
  ) {
    super(message);
  }
}

export function refuseIf(condition, message, status = 400, code?) {
  if (condition) throw Object.assign(new Refusal(message, status), { code });
}

/** Structured output takes only closed objects whose fields are all required, and no bounds. */
export function requireStrict(schema) {
  if (typeof schema !== 'object' || schema === null) return;
  if (schema.type === 'object') {
    refuseIf(schema.additionalProperties !== false, "Invalid schema: 'additionalProperties' must be false");
    refuseIf(String(Object.keys(schema.properties)) !== String(schema.required), 'Invalid schema: not all is required');
  }
  refuseIf('minimum' in schema || 'minLength' in schema, 'Invalid schema: bounds are not supported');
  Object.values(schema).forEach(requireStrict);
}

export function requirePaired(callIds, resultIds) {
  for (const id of callIds) refuseIf(!resultIds.includes(id), `Tool call ${id} has no result right after it`);
  for (const id of resultIds) refuseIf(!callIds.includes(id), `Tool result ${id} answers no call right before it`);
  refuseIf(resultIds.length > callIds.length, 'A tool call has more than one result');
}

/** Stands for a provider's signature: it lets the server notice altered thinking without keeping any state. */
export const sign = (value) => createHash('sha256').update(JSON.stringify(value)).digest('base64');

export const tokensIn = (text) => Math.ceil(text.length / 4);

/** Text in the pieces that a stream delivers. */
export const pieces = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);

export const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).flatMap((part) => part.text ?? []).join('\n\n');

/** OpenAI's protocols have no flag for a failed call. */
export const resultOf = (id, output) => ({
  id,
  output: output.replace(/^Error: /, ''),
  isError: output.startsWith('Error: '),
});

export const openaiError = (status, message, code = null) => ({
  error: { message, type: status >= 500 ? 'server_error' : 'invalid_request_error', param: null, code },
});

/**
 * The neutral view of a conversation, given as alternating sides: `{ texts, results }` for the user, and
 * `{ calls }` for the model. Refuses one that ends with the model's side or leaves a call unpaired.
 */
export function viewOf(sides) {
  refuseIf(sides.length === 0 || sides[0].calls, 'The conversation must start with a user message');
  const ids = (side) => side?.results?.map(({ id }) => id) ?? [];
  requirePaired([], ids(sides[0]));
  sides.forEach((side, i) => side.calls && requirePaired(side.calls, ids(sides[i + 1])));
  const last = sides.at(-1);
  refuseIf(last.calls, 'This model does not support prefill: the conversation must end with a user message');
  return {
    text: sides.flatMap((side) => side.texts ?? []).join('\n\n'),
    lastText: last.texts.join('\n\n'),
    toolResults: last.results,
    turn: sides.filter((side) => side.calls).length,
  };
}

/** Groups neighbouring items that come from the same side. */
export function bySide(items, fromModel) {
  const groups = [];
  for (const item of items) {
    if (groups.at(-1)?.model !== fromModel(item)) groups.push({ model: fromModel(item), items: [] });
    groups.at(-1).items.push(item);
  }
  return groups;
}
