import { mebibytes } from '../../system/index.js';
import { ModelError } from '../model.js';

/** The text of one reply, and one event of a stream. */
export const MAX_REPLY_BYTES = 4 * 1024 * 1024;
/** A stream wraps each token in some 250 bytes, so this is over 100,000 tokens. */
export const MAX_STREAM_BYTES = 32 * 1024 * 1024;
export const MAX_TOOL_CALLS = 100;

export class ReplyTooLarge extends ModelError {
  constructor(name: string, amount: string) {
    super(`${name} sent more than ${amount} in one reply, so it is most likely looping. Choose another model.`);
  }
}

/** Passes a response's body on until it is past a limit. The SDKs take quadratic time over an event that never ends. */
export function limitStream(name: string, contentType: string | null): TransformStream<Uint8Array, Uint8Array> {
  // Each of AWS's events starts with its length, and no blank line ends it.
  const isFramed = contentType?.includes('vnd.amazon.eventstream');
  let total = 0;
  let inEvent = 0;
  let last = '';
  return new TransformStream({
    transform(chunk, controller) {
      const text = last + Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString('latin1');
      last = text.slice(-2);
      total += chunk.length;
      inEvent = isFramed || /\n\r?\n|\r\r/.test(text) ? 0 : inEvent + chunk.length;
      if (total > MAX_STREAM_BYTES) throw new ReplyTooLarge(name, mebibytes(MAX_STREAM_BYTES));
      if (inEvent > MAX_REPLY_BYTES) throw new ReplyTooLarge(name, mebibytes(MAX_REPLY_BYTES));
      controller.enqueue(chunk);
    },
  });
}
