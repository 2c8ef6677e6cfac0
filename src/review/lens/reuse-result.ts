import { readFile, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { authorsText } from '../../git/index.js';
import type { Finding } from '../../probes/index.js';
import { digestOf, messageOf, packageVersion, writeAtomic } from '../../system/index.js';
import { CHALLENGE_TASK } from '../challenge/challenge-blocker.js';
import { SYSTEM, taskFor } from '../dossier/instructions.js';
import { droppedSchema, findingSchema } from '../finding-schema.js';
import { rememberedSchema } from '../memory/encode-memory.js';
import type { Round } from '../memory/memory.js';
import type { Review } from '../plan.js';
import { settleFinding } from '../verdict.js';
import { type ModelOutcome, type ModelResult, NO_MODEL_OUTCOME } from './model-outcome.js';
import { ModelSession } from './model-session.js';

const VERSION = 1;
const KEPT_MS = 30 * 86_400_000;

const texts = z.array(z.string());
const storedSchema = z.object({
  version: z.literal(VERSION),
  result: z.object({
    summary: z.string(),
    findings: z.array(findingSchema),
    pending: z.array(rememberedSchema),
    dropped: z.array(droppedSchema),
    read: texts,
    unreviewed: texts,
    notices: texts,
    errors: texts,
  }),
});
const UNFINISHED = 'This is the stored result of a run that did not finish. To ask again, add --no-cache.';

/** Digests of all that shapes a model's result. */
interface ResultInputs {
  /** As a pull request remembers them. */
  round: Omit<Round, 'summary' | 'dropped'>;
  /** The file in which the result is stored on this machine. */
  file: string;
}

export async function inputsOf(
  { review, lens, model }: ModelSession,
  probed: readonly Finding[],
): Promise<ResultInputs> {
  const { change, config, repo } = review;
  const { groups } = await review.dossier();
  const cap = lens.maxSeverity ? [lens.maxSeverity] : [];
  const key = hash([
    packageVersion(),
    ...cap,
    // A result from tools that could read later commits must not stand for a replay.
    ...(change.replayed ? ['replayed'] : []),
    ...(review.prover ? [config.prove] : []),
    [model, lens.challenger].map((each) => [each?.name, each?.origin]),
    // The commits stand for what the tools can read.
    [change.base, change.baseTip, change.head, config.budget.contextTokens, config.effort],
    [SYSTEM, CHALLENGE_TASK, ...lens.briefs.map(({ text }) => taskFor(text, probed, Infinity, ''))],
    groups.map(({ text }) => text),
  ]);
  const story = hash([authorsText(change), change.files.map(({ skipped }) => skipped), ...cap]);
  const memory = review.memory?.earlier.get(lens.name);
  const dismissals = review.memory?.dismissals ?? [];
  const name = hash([key, config.budget, memory?.findings, memory?.closed, memory?.reviewed?.head, dismissals]);
  return {
    round: { base: change.base, head: change.head, story, key },
    file: join(repo.dir, 'results', `${name}.json`),
  };
}

/** The result that the pull request remembers for these inputs, else the one on this machine, else null. */
export async function reuseResult({ review, lens }: ModelSession, inputs: ResultInputs): Promise<ModelOutcome | null> {
  if (review.reuse === 'never') return null;
  const memory = review.memory?.earlier.get(lens.name);
  const round = memory?.reviewed;
  const compared = review.reuse === 'same-change' ? (['base', 'head', 'story'] as const) : (['key'] as const);
  if (memory && round?.key && compared.every((field) => round[field] === inputs.round[field])) {
    const findings = memory.findings.map(({ finding }) => finding);
    return { ...NO_MODEL_OUTCOME, summary: round.summary, dropped: round.dropped, findings, round, cached: true };
  }
  // A file that is damaged counts as none.
  const stored = await readFile(inputs.file, 'utf8')
    .then((text) => storedSchema.parse(JSON.parse(text)).result)
    .catch(() => null);
  if (!stored || !isFinal(review, stored)) return null;
  const notices = stored.errors.length > 0 ? [...stored.notices, UNFINISHED] : stored.notices;
  return { ...outcomeOf(stored, inputs), notices, cached: true };
}

/** Also removes results that are a month old. A failure becomes one of the result's notices. */
export async function storeResult(
  { review }: ModelSession,
  { file }: ResultInputs,
  result: ModelResult,
): Promise<void> {
  if (!isFinal(review, result) || review.signal.aborted) return;
  try {
    await writeAtomic(file, JSON.stringify({ version: VERSION, result }));
    for (const name of await readdir(dirname(file))) {
      const path = join(dirname(file), name);
      // Another review may be removing the same files.
      const written = (await stat(path).catch(() => null))?.mtimeMs ?? Infinity;
      if (Date.now() - written > KEPT_MS) await rm(path, { force: true });
    }
  } catch (error) {
    result.notices.push(`The result was not stored, so the next run will ask again: ${messageOf(error)}`);
  }
}

export function outcomeOf(result: ModelResult, { round }: ResultInputs): ModelOutcome {
  const { errors, summary, dropped } = result;
  return { ...NO_MODEL_OUTCOME, ...result, round: errors.length === 0 ? { ...round, summary, dropped } : null };
}

/**
 * Whether asking again would be a waste. After an error the next run should ask again, unless a blocker has already
 * failed the lens. On a pull request it asks again even then, because an earlier blocker may be waiting for a model to
 * see that it is fixed.
 */
function isFinal({ config, memory }: Review, { errors, findings }: ModelResult): boolean {
  const stands = (finding: Finding): boolean => settleFinding(finding, config.waivers, []).severity === 'blocker';
  return errors.length === 0 || (!memory && findings.some(stands));
}

function hash(value: unknown): string {
  return digestOf(value).slice(0, 32);
}
