import type { IncomingMessage } from 'node:http';
import { type Json, clip, decode, parseJson, unknownName } from '../../system/index.js';
import { Refusal } from './refusal.js';

export const MAX_BODY_BYTES = 64 * 1024;

/** The fields of a request's JSON, of which each route knows a few. A null is as good as no field. */
export class Body {
  private constructor(private readonly fields: Json) {}

  static async read(request: IncomingMessage, known: readonly string[]): Promise<Body> {
    const { text } = decode(await readBytes(request));
    const json = text.trim() === '' ? {} : parseJson(text);
    if (typeof json !== 'object' || json === null || Array.isArray(json))
      throw new Refusal(
        400,
        `The body is not a JSON object. Send one such as {"${known[0]}": "..."}, in straight quotes.`,
      );
    const unknown = Object.keys(json).find((name) => !known.includes(name));
    if (unknown !== undefined) throw new Refusal(400, unknownName('field', clip(unknown, 60), known));
    return new Body({ ...json });
  }

  text(name: string): string | undefined {
    const value = this.fields[name] ?? undefined;
    if (value === undefined) return undefined;
    if (typeof value !== 'string') throw new Refusal(400, `"${name}" must be text. Put it in quotes.`);
    if (value.trim() === '') throw new Refusal(400, `"${name}" is empty. Give it some text.`);
    if (value.includes('\0')) throw new Refusal(400, `"${name}" holds a NUL character. Take that out.`);
    return value;
  }

  requiredText(name: string): string {
    const value = this.text(name);
    if (value === undefined) throw new Refusal(400, `The body has no "${name}". Send {"${name}": "..."}.`);
    return value;
  }

  count(name: string): number | undefined {
    const value = this.fields[name] ?? undefined;
    if (value === undefined || (typeof value === 'number' && Number.isInteger(value) && value > 0)) return value;
    throw new Refusal(400, `"${name}" must be a whole number such as 1, with no quotes.`);
  }
}

/** Past the limit the rest is read and dropped, since a client that is cut off while it sends never sees the reply. */
function readBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = (): void =>
      reject(
        new Refusal(
          413,
          `The body is over ${MAX_BODY_BYTES / 1024} KiB. Shorten it, and point to a file in the repository for the rest.`,
        ),
      );
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) refuse();
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) chunks.push(chunk);
      else if (size - chunk.length <= MAX_BODY_BYTES) refuse();
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new Refusal(400, 'The request broke off. Send it again.')));
  });
}
