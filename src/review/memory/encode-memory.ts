import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod/mini';
import { clip } from '../../system/index.js';
import { briefSchema, droppedSchema, findingSchema } from '../finding-schema.js';
import type { LensMemory, Remembered } from './memory.js';

const VERSION = 1;
const MOST_BYTES = 8 * 1024 * 1024;

const commit = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));
const ends = { base: commit, head: commit };
export const rememberedSchema: z.ZodMiniType<Remembered> = z.object({
  finding: findingSchema,
  seenAt: z.object(ends),
  foundAt: z.optional(z.object(ends)),
});
const memorySchema = z.object({
  version: z.literal(VERSION),
  head: commit,
  reviewed: z.nullable(
    z.object({
      ...ends,
      story: z.string(),
      key: z.nullable(z.string()),
      summary: z.string(),
      dropped: z.array(droppedSchema),
    }),
  ),
  findings: z.array(rememberedSchema),
  closed: z.optional(z.array(rememberedSchema)),
  probed: z.array(briefSchema),
  before: z.nullable(z.array(briefSchema)),
});

/** Compressed, in base64. To fit in `maxLength` it gives up detail, then all but blockers, and only then blockers. */
export function encodeMemory(memory: LensMemory, maxLength: number): string {
  let text = '';
  for (const version of smallerAndSmaller(memory)) {
    text = deflateRawSync(JSON.stringify({ version: VERSION, ...version })).toString('base64');
    if (text.length <= maxLength) break;
  }
  return text;
}

/** Null for what is damaged, or was written by a later release. */
export function decodeMemory(text: string): LensMemory | null {
  try {
    const json = inflateRawSync(Buffer.from(text, 'base64'), { maxOutputLength: MOST_BYTES }).toString('utf8');
    const { version: _version, ...memory } = memorySchema.parse(JSON.parse(json));
    return memory;
  } catch {
    return null;
  }
}

function* smallerAndSmaller(memory: LensMemory): Generator<LensMemory> {
  yield memory;
  const findings = memory.findings.map(shortened);
  const reviewed = memory.reviewed && { ...memory.reviewed, summary: clip(memory.reviewed.summary, 400), dropped: [] };
  yield { ...memory, reviewed, findings, closed: memory.closed?.map(shortened) };
  yield { ...memory, reviewed, findings, closed: [] };
  const blockers = findings.filter(({ finding }) => finding.severity === 'blocker');
  const least = { head: memory.head, reviewed: reviewed && { ...reviewed, key: null }, probed: [], before: null };
  for (let count = blockers.length; ; count = Math.floor(count * 0.8)) {
    yield { ...least, findings: blockers.slice(0, count) };
    if (count <= 1) return;
  }
}

function shortened({ finding, ...when }: Remembered): Remembered {
  const short = { body: clip(finding.body, 400), quote: clip(finding.quote, 300) };
  return { ...when, finding: { ...finding, ...short, excerpt: null, suggestion: null, evidence: [] } };
}
