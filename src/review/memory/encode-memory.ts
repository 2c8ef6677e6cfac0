import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod/mini';
import type { Finding } from '../../probes/index.js';
import { clip, clipStart } from '../../system/index.js';
import { briefSchema, droppedSchema, findingSchema, testSummarySchema } from '../finding-schema.js';
import type { Checked, LensMemory, Remembered } from './memory.js';

const VERSION = 1;
const MOST_BYTES = 8 * 1024 * 1024;

/** Of the linters' blockers, when room is short. */
const MOST_IMPORTED = 20;

const commit = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));
const ends = { base: commit, head: commit };
export const rememberedSchema: z.ZodMiniType<Remembered> = z.object({
  finding: findingSchema,
  seenAt: z.object(ends),
  foundAt: z.optional(z.object(ends)),
});
const checkedSchema = z.object({
  ...ends,
  findings: z.array(findingSchema),
  errors: z.array(z.string()),
  tests: z.optional(testSummarySchema),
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
  probed: z.array(z.intersection(briefSchema, z.object({ rule: z.optional(z.string()) }))),
  proved: z.optional(checkedSchema),
  imported: z.optional(checkedSchema),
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

function* smallerAndSmaller(whole: LensMemory): Generator<LensMemory> {
  yield whole;
  const [proved, imported] = [whole.proved, whole.imported].map((each) => each && shortenedCheck(each));
  const memory = { ...whole, proved, imported };
  const findings = memory.findings.map(changed(shortened));
  const reviewed = memory.reviewed && { ...memory.reviewed, summary: clip(memory.reviewed.summary, 400), dropped: [] };
  yield { ...memory, reviewed, findings, closed: memory.closed?.map(changed(shortened)) };
  yield { ...memory, reviewed, findings, closed: [] };
  const blockers = findings.filter(({ finding }) => isBlocker(finding));
  const least = {
    head: memory.head,
    reviewed: reviewed && { ...reviewed, key: null },
    probed: [],
    proved,
    imported: imported && { ...imported, findings: imported.findings.filter(isBlocker).slice(0, MOST_IMPORTED) },
    before: null,
  };
  yield { ...least, findings: blockers };
  const bare = blockers.map(changed(({ proof: _proof, ...finding }) => finding));
  for (let count = bare.length; ; count = Math.floor(count * 0.8)) {
    yield { ...least, findings: bare.slice(0, count) };
    if (count <= 1) return;
  }
}

function isBlocker({ severity }: Finding): boolean {
  return severity === 'blocker';
}

function shortenedCheck(checked: Checked): Checked {
  return {
    ...checked,
    findings: checked.findings.map(shortened),
    errors: checked.errors.map((error) => clip(error, 400)),
  };
}

function changed(change: (finding: Finding) => Finding): (remembered: Remembered) => Remembered {
  return ({ finding, ...when }) => ({ ...when, finding: change(finding) });
}

/** A reproduction's files and command stay whole, since the next push runs them. */
function shortened(finding: Finding): Finding {
  const short = { body: clip(finding.body, 400), quote: clip(finding.quote, 300) };
  const proof = finding.proof && {
    ...finding.proof,
    output: clipStart(finding.proof.output, 200),
    patch: undefined,
    verified: undefined,
  };
  return { ...finding, ...short, proof, excerpt: null, suggestion: null, evidence: [] };
}
