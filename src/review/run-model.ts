import { authorsText } from '../git/change.js';
import type { Model } from '../models/model.js';
import type { Finding } from '../probes/finding.js';
import { digestOf } from '../system/digest-of.js';
import { messageOf } from '../system/errors.js';
import { packageVersion } from '../system/package-version.js';
import { askModels } from './ask-models.js';
import { CHALLENGE } from './challenge/challenge-blocker.js';
import { SYSTEM, taskFor } from './dossier/instructions.js';
import { carryOver } from './memory/carry-over.js';
import type { LensMemory, Round } from './memory/memory.js';
import { recall } from './memory/recall.js';
import { type ModelResult, type Modelled, NOT_MODELLED } from './modelled.js';
import type { Plan, PlannedLens } from './plan.js';
import type { Shared } from './prepare-shared.js';
import { loadResult, storeResult } from './result-store.js';
import { settleFinding } from './settle-finding.js';
import type { Sources } from './sources.js';

const UNFINISHED = 'This is the stored result of a run that did not finish. To ask again, add --no-cache.';

/** A lens's model part: from the pull request's memory, from the store, or by asking. */
export async function runModel(
  shared: Shared,
  lens: PlannedLens,
  model: Model,
  probed: readonly Finding[],
): Promise<Modelled> {
  const { plan, sources } = shared;
  const { repo, change, reuse } = plan;
  const memory = plan.memory?.earlier.get(lens.name);
  const inputs = {
    base: change.base,
    head: change.head,
    story: hash([authorsText(change), change.files.map(({ skipped }) => skipped)]),
    key: keyOf(shared, lens, model, probed),
  };
  const remembered = fromMemory(plan, memory, inputs);
  if (remembered) return remembered;

  const dismissals = plan.memory?.dismissals ?? [];
  const storeKey = hash([
    inputs.key,
    plan.config.budget,
    memory?.findings,
    memory?.closed,
    memory?.reviewed?.head,
    dismissals,
  ]);
  const modelled = (result: ModelResult): Modelled => {
    const round = result.errors.length === 0 ? { ...inputs, summary: result.summary, dropped: result.dropped } : null;
    return { ...NOT_MODELLED, ...result, round };
  };
  const stored = reuse === 'never' ? null : await loadResult(repo.dir, storeKey);
  if (stored && isVerdict(plan, stored)) {
    const notices = stored.errors.length > 0 ? [...stored.notices, UNFINISHED] : stored.notices;
    return { ...modelled(stored), notices, cached: true };
  }

  const recalled = await recall(sources, memory, dismissals);
  const { result, usage } = await askModels(shared, { lens, model, probed, recalled });
  if (isVerdict(plan, result) && !plan.signal.aborted) {
    await storeResult(repo.dir, storeKey, result).catch((error: unknown) =>
      result.notices.push(`The result was not stored, so the next run will ask again: ${messageOf(error)}`),
    );
  }
  return { ...modelled(result), usage };
}

/** With no model to account for them, earlier findings stand for as long as their quotes do. */
export async function runWithoutModel(sources: Sources, memory: LensMemory): Promise<Modelled> {
  const { open, pending } = await carryOver(sources, (await recall(sources, memory, [])).earlier, null);
  return { ...NOT_MODELLED, findings: open, pending };
}

function fromMemory(
  { reuse }: Plan,
  memory: LensMemory | undefined,
  now: Omit<Round, 'summary' | 'dropped'>,
): Modelled | null {
  const round = memory?.reviewed;
  if (!round?.key || reuse === 'never') return null;
  const same = reuse === 'same-change' ? (['base', 'head', 'story'] as const) : (['key'] as const);
  if (same.some((field) => round[field] !== now[field])) return null;
  const findings = memory?.findings.map(({ finding }) => finding) ?? [];
  return { ...NOT_MODELLED, summary: round.summary, dropped: round.dropped, findings, round, cached: true };
}

/**
 * A pass or a fail. An error is never stored: the next run should try again. So should one with a memory, after any
 * unfinished round: the memory keeps its blockers, and one of them may be waiting for a model to see it fixed.
 */
function isVerdict({ config, memory }: Plan, { errors, findings }: ModelResult): boolean {
  const stands = (finding: Finding): boolean => settleFinding(finding, config.waivers, []).severity === 'blocker';
  return errors.length === 0 || (!memory && findings.some(stands));
}

/** The commits stand for what the tools can read. */
function keyOf({ plan, dossier }: Shared, lens: PlannedLens, model: Model, probed: readonly Finding[]): string {
  const { change, config } = plan;
  return hash([
    packageVersion(),
    [model, lens.challenger].map((each) => [each?.name, each?.origin]),
    [change.base, change.baseTip, change.head, config.budget.contextTokens],
    [SYSTEM, CHALLENGE, taskFor(lens, probed, Infinity, ''), ...dossier.groups.map(({ text }) => text)],
  ]);
}

function hash(value: unknown): string {
  return digestOf(value).slice(0, 32);
}
