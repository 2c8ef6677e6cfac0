import { appendFile, mkdir, readFile, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { UserError, codeOf } from '../../system/errors.js';
import type { Redactor } from '../../system/redact.js';
import { CONVERSATION_VERSION, type TranscriptEvent, eventSchema } from './events.js';
import { maskTexts } from './mask-texts.js';

export interface Transcript {
  /** Of this attempt, masked, with those from before a resume. */
  readonly events: readonly TranscriptEvent[];
  add(event: TranscriptEvent): Promise<void>;
}

const lineSchema = z.object({ version: z.literal(CONVERSATION_VERSION), attempt: z.number() });

/** The file is also the count of rounds, so one that cannot be read stops the run. */
export async function openTranscript(path: string, attempt: number, redactor: Redactor): Promise<Transcript> {
  await mkdir(dirname(path), { recursive: true });
  const saved = await readFile(path).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    return Buffer.alloc(0);
  });
  // A kill may have cut the last line short.
  const whole = saved.lastIndexOf('\n') + 1;
  if (whole < saved.length) await truncate(path, whole);
  const lines = saved.toString('utf8', 0, whole).split('\n').slice(0, -1);
  const events = lines.flatMap((line, i) => {
    try {
      const value: unknown = JSON.parse(line);
      return lineSchema.parse(value).attempt === attempt ? [eventSchema.parse(value)] : [];
    } catch (cause) {
      throw new UserError(`${path}:${i + 1} is damaged, or of another version. Start a new run.`, { cause });
    }
  });
  return {
    events,
    async add(given) {
      const event = await maskTexts(given, redactor);
      const line = { version: CONVERSATION_VERSION, at: Date.now(), attempt, ...event };
      await appendFile(path, `${JSON.stringify(line)}\n`, { flush: true });
      events.push(event);
    },
  };
}
