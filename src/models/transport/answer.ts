import { mebibytes, plural } from '../../system/words.js';
import { ModelError } from '../model-error.js';
import type { Reply } from '../model.js';
import { MAX_REPLY_BYTES, MAX_TOOL_CALLS, ReplyTooLarge } from '../reply-limits.js';
import { type RequestFault, overflow, quoteServer } from './diagnose.js';
import type { Endpoint } from './endpoint.js';

/** What one request brought back, in terms common to the protocols. */
export interface ProtocolReply<Item> extends Reply {
  /** `stopped` is a stream that ended, for any other reason, before the model did. */
  ending: 'complete' | 'refused' | 'cut' | 'overflow' | 'stopped';
  /** The provider's own words for an ending other than `complete`. */
  detail?: string | null;
  /** The reply as the next request repeats it. */
  items: Item[];
}

function sizeOf({ text, calls }: Reply): number {
  return calls.reduce((sum, call) => sum + Buffer.byteLength(call.arguments), Buffer.byteLength(text));
}

/** Why an answer cannot be used. Part of an answer is never used: it could lack the one finding that matters. */
export function faultIn(answer: ProtocolReply<unknown>, { name, key }: Endpoint): RequestFault | null {
  const said = `(${quoteServer(answer.detail || 'no reason given', key)})`;
  const fault = (kind: RequestFault['kind'], message: string): RequestFault => ({
    kind,
    error: new ModelError(message),
  });
  const tooLarge = (amount: string): RequestFault => ({ kind: 'final', error: new ReplyTooLarge(name, amount) });
  switch (answer.ending) {
    case 'refused':
      return fault('final', `${name} refused to answer ${said}. Choose another model.`);
    case 'cut':
      return fault(
        'final',
        `The reply from ${name} was cut at the token limit. Use a model with more room, or a smaller change.`,
      );
    case 'overflow':
      return { kind: 'final', error: overflow(name, said) };
    case 'stopped':
      return fault('transient', `The stream from ${name} stopped before the reply was complete ${said}. Run again.`);
    case 'complete':
      if (sizeOf(answer) > MAX_REPLY_BYTES) return tooLarge(mebibytes(MAX_REPLY_BYTES));
      if (answer.calls.length > MAX_TOOL_CALLS) return tooLarge(plural(MAX_TOOL_CALLS, 'tool call'));
      if (answer.text.trim() || answer.calls.length > 0) return null;
      return fault('transient', `${name} gave an empty reply. Run again, or choose another model.`);
  }
}
