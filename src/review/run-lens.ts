import { isUnread } from '../git/describe-file.js';
import { addUsage, noUsage } from '../models/model.js';
import type { Finding } from '../probes/finding.js';
import { messageOf } from '../system/errors.js';
import { listSome } from '../system/words.js';
import { mostSevereFirst } from './finish-findings.js';
import { compareRounds } from './memory/compare-rounds.js';
import { remember } from './memory/remember.js';
import { type Modelled, NOT_MODELLED } from './modelled.js';
import type { Plan, PlannedLens } from './plan.js';
import type { Shared } from './prepare-shared.js';
import { priceOf } from './price-of.js';
import type { LensResult } from './report.js';
import { type Probed, runProbes } from './run-probes.js';
import { settleFinding } from './settle-finding.js';
import type { Sources } from './sources.js';
import { lensVerdict } from './verdict.js';

export interface Run {
  plan: Plan;
  sources: Sources;
  /** Made when the first lens needs it. */
  shared: () => Promise<Shared>;
}

const NOT_PROBED: Probed = { rules: [], findings: [], notices: [], errors: [] };

/** The probes, then the model. Whatever goes wrong becomes the lens's `error`. */
export async function runLens(run: Run, lens: PlannedLens): Promise<LensResult> {
  const { plan, sources } = run;
  const { change, config } = plan;
  const startedAt = Date.now();
  const empty = change.files.length === 0;
  plan.onProgress({ kind: 'lens', lens: lens.name, text: 'running the probes' });
  const probed = empty ? NOT_PROBED : await runProbes(plan, sources, lens.name);
  // A force-push to an empty change and back must not wipe what was found.
  const idle = { ...NOT_MODELLED, pending: plan.memory?.earlier.get(lens.name)?.findings ?? [] };
  const modelled = empty ? idle : await modelPart(run, lens, probed.findings);

  const mask = (text: string): Promise<string> => sources.redactor.text(text);
  const errors = empty ? [] : [...gapsIn(plan, lens, probed.rules), ...probed.errors, ...modelled.errors];
  const error = errors.length === 0 ? null : await mask([...new Set(errors)].join('\n\n'));
  const memory = plan.memory?.earlier.get(lens.name);
  const compared = compareRounds([...probed.findings, ...modelled.findings], memory, change.head);
  plan.memory?.keep(
    lens.name,
    remember(memory, { now: change, probed: probed.findings, modelled, before: compared.before }),
  );
  const dismissals = await Promise.all(
    (plan.memory?.dismissals ?? []).map(async (each) => ({ ...each, reason: await mask(each.reason) })),
  );
  const findings = mostSevereFirst(compared.findings.map((each) => settleFinding(each, config.waivers, dismissals)));
  const isPending = (id: string): boolean => modelled.pending.some(({ finding }) => finding.id === id);
  return {
    name: lens.name,
    verdict: lensVerdict(findings, error),
    model: empty ? null : (lens.model?.name ?? null),
    error,
    summary: modelled.summary,
    findings,
    // A check that did not run has shown nothing to be fixed.
    fixed: error === null ? compared.fixed.filter(({ id }) => !isPending(id)) : [],
    dropped: modelled.dropped,
    probes: probed.rules,
    read: modelled.read,
    unreviewed: modelled.unreviewed,
    notices: [...(await Promise.all(probed.notices.map(mask))), ...modelled.notices],
    cached: modelled.cached,
    usage: [...modelled.usage.values()].reduce(addUsage, noUsage()),
    cost: priceOf(modelled.usage, config.prices),
    durationMs: Date.now() - startedAt,
  };
}

/** A review with no model and no memory never loads the tools and their schemas. */
async function modelPart({ plan, sources, shared }: Run, lens: PlannedLens, probed: Finding[]): Promise<Modelled> {
  const memory = plan.memory?.earlier.get(lens.name);
  try {
    if (lens.model) return await (await import('./run-model.js')).runModel(await shared(), lens, lens.model, probed);
    return memory ? await (await import('./run-model.js')).runWithoutModel(sources, memory) : NOT_MODELLED;
  } catch (error) {
    const unreviewed = plan.change.files.map(({ path }) => path);
    return { ...NOT_MODELLED, pending: memory?.findings ?? [], unreviewed, errors: [messageOf(error)] };
  }
}

/** What keeps a lens from passing even if it finds nothing. */
function gapsIn({ repo, change }: Plan, lens: PlannedLens, probes: readonly string[]): string[] {
  const unread = change.files.filter(isUnread).map((file) => `${file.path} (${file.skipped})`);
  return [
    unread.length > 0 &&
      `Not every changed file could be read: ${listSome(unread)}. Fetch or mend it, or if it is not to be ` +
        "reviewed, add it to `ignore` in the base branch's config.",
    lens.name === 'history' && repo.historyGap,
    lens.model === null &&
      probes.length === 0 &&
      `The ${lens.name} lens has no probes and no model, so it checked nothing. Set ANTHROPIC_API_KEY or ` +
        'OPENAI_API_KEY, name a model with --model, or leave the lens out with --lens.',
  ].filter((gap) => typeof gap === 'string');
}
