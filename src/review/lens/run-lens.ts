import type { Config } from '../../config/index.js';
import { isUnread } from '../../git/index.js';
import { API_KEY_NAMES, type Share, type Usage, addUsage, noUsage } from '../../models/index.js';
import type { Finding } from '../../probes/index.js';
import { diskTrouble, listSome, messageOf } from '../../system/index.js';
import { carryOver } from '../memory/carry-over.js';
import { CHECKS } from '../memory/memory.js';
import { recall } from '../memory/recall.js';
import { compareRounds, remember } from '../memory/remember.js';
import type { Plan, PlannedLens, Review } from '../plan.js';
import { retryEarlier } from '../proof/retry-earlier.js';
import type { LensResult } from '../report.js';
import { lensVerdict, settleFinding } from '../verdict.js';
import { capped, mostSevereFirst } from './finish-findings.js';
import { type ModelOutcome, NO_MODEL_OUTCOME } from './model-outcome.js';
import { ModelSession } from './model-session.js';
import { reviewWithModel } from './review-with-model.js';
import { type RuleResults, runRules } from './run-rules.js';

const NO_PROBE_RESULTS: RuleResults = { rules: [], findings: [], notices: [], errors: [], checks: {} };

/** The probes, then the model. Whatever goes wrong becomes the lens's `error`. */
export async function runLens(review: Review, lens: PlannedLens, share: Share): Promise<LensResult> {
  const { change, config, sources } = review;
  const startedAt = Date.now();
  const empty = change.files.length === 0;
  const isIdle = empty || lens.unmatchedPaths !== undefined;
  const probed = empty ? NO_PROBE_RESULTS : capRules(await runRules(review, lens), lens);
  // A force-push to an empty change and back must not wipe what was found.
  const idle = { ...NO_MODEL_OUTCOME, pending: review.memory?.earlier.get(lens.name)?.findings ?? [] };
  const fromModel = isIdle ? idle : capOutcome(await modelPart(review, lens, share, probed.findings), lens);

  const mask = (text: string): Promise<string> => sources.redactor.text(text);
  // The rules' errors come last, since one may end with the output of the tests.
  const errors = [...(isIdle ? [] : gapsIn(review, lens, probed.rules)), ...fromModel.errors, ...probed.errors];
  const error = errors.length === 0 ? null : await mask([...new Set(errors)].join('\n\n'));
  const memory = review.memory?.earlier.get(lens.name);
  const compared = compareRounds([...probed.findings, ...fromModel.findings], memory, change.head);
  review.memory?.keep(
    lens.name,
    remember(memory, {
      now: change,
      probed: probed.findings,
      checks: probed.checks,
      fromModel,
      before: compared.before,
    }),
  );
  const dismissals = await Promise.all(
    (review.dismissals ?? []).map(async (each) => ({ ...each, reason: await mask(each.reason) })),
  );
  const findings = mostSevereFirst(compared.findings.map((each) => settleFinding(each, config.waivers, dismissals)));
  const undecided = [
    ...fromModel.pending.map(({ finding }) => finding),
    ...CHECKS.flatMap((key) => (!probed.checks[key] && memory?.[key]?.findings) || []),
  ];
  const hasResults = findings.length > 0 || error !== null || probed.checks.proved !== undefined;
  return {
    name: lens.name,
    verdict: lensVerdict(findings, error),
    model: isIdle ? null : (lens.model?.name ?? null),
    error,
    summary: lens.unmatchedPaths ? whyIdle(lens.unmatchedPaths, hasResults) : fromModel.summary,
    ...(lens.unmatchedPaths && !hasResults && { notNeeded: true }),
    findings,
    // A check that did not run has shown nothing to be fixed.
    fixed: error === null ? compared.fixed.filter(({ id }) => undecided.every((finding) => finding.id !== id)) : [],
    dropped: fromModel.dropped,
    probes: probed.rules,
    tests: probed.checks.proved?.tests,
    read: fromModel.read,
    unreviewed: fromModel.unreviewed,
    notices: [...(await Promise.all(probed.notices.map(mask))), ...fromModel.notices],
    cached: fromModel.cached,
    usage: [...fromModel.usage.values()].reduce(addUsage, noUsage()),
    cost: priceOf(fromModel.usage, config.prices),
    durationMs: Date.now() - startedAt,
  };
}

function whyIdle(paths: readonly string[], hasResults: boolean): string {
  const effect = hasResults ? 'only the checks that do not depend on them ran' : 'it had nothing to review';
  return `No changed file matches this lens's paths (${listSome(paths.map((glob) => `\`${glob}\``))}), so ${effect}.`;
}

function capRules({ findings, checks, ...rest }: RuleResults, { maxSeverity }: PlannedLens): RuleResults {
  const cap = (all: Finding[]): Finding[] => all.map((each) => capped(each, maxSeverity));
  const cappedChecks = Object.entries(checks).map(([key, each]) => [key, { ...each, findings: cap(each.findings) }]);
  return { ...rest, findings: cap(findings), checks: Object.fromEntries(cappedChecks) };
}

/** Findings of earlier rounds may be older than the cap. */
function capOutcome(outcome: ModelOutcome, { maxSeverity }: PlannedLens): ModelOutcome {
  return {
    ...outcome,
    findings: outcome.findings.map((each) => capped(each, maxSeverity)),
    pending: outcome.pending.map((each) => ({ ...each, finding: capped(each.finding, maxSeverity) })),
    dropped: outcome.dropped.map((each) => capped(each, maxSeverity)),
  };
}

async function modelPart(review: Review, lens: PlannedLens, share: Share, probed: Finding[]): Promise<ModelOutcome> {
  const memory = review.memory?.earlier.get(lens.name);
  try {
    if (lens.model)
      return await reviewWithModel(
        new ModelSession(review, lens, lens.model, share),
        await withImports(review, probed),
      );
    if (!memory) return NO_MODEL_OUTCOME;
    // With no model to account for them, earlier findings stand for as long as their quotes do.
    const { earlier } = await retryEarlier(review, await recall(review.sources, memory, []));
    const { open, pending } = await carryOver(review.sources, earlier, null);
    return { ...NO_MODEL_OUTCOME, findings: open, pending };
  } catch (error) {
    const unreviewed = review.change.files.map(({ path }) => path);
    return {
      ...NO_MODEL_OUTCOME,
      pending: memory?.findings ?? [],
      unreviewed,
      errors: [diskTrouble(error) ?? messageOf(error)],
    };
  }
}

/** What a linter found is a lead for every lens, though only one reports it. */
async function withImports(review: Review, probed: Finding[]): Promise<Finding[]> {
  return [...new Set([...probed, ...((await review.imports())?.findings ?? [])])];
}

/** What keeps a lens from passing even if it finds nothing. */
function gapsIn({ repo, change }: Plan, lens: PlannedLens, probes: readonly string[]): string[] {
  const unread = change.files.filter(isUnread).map((file) => `${file.path} (${file.skipped})`);
  return [
    unread.length > 0 &&
      `Not every changed file could be read: ${listSome(unread)}. Fetch it or commit it as plain text, or if it is ` +
        "not to be reviewed, add it to `ignore` in the base branch's config.",
    lens.name === 'history' && repo.historyGap,
    lens.model === null &&
      probes.length === 0 &&
      `The ${lens.name} lens has no probes and no model, so it checked nothing. ` +
        `Set ${API_KEY_NAMES}, and remove any \`model: none\` or \`--model none\`. Or leave the lens out.`,
  ].filter((gap) => typeof gap === 'string');
}

/** What was spent, by the config's prices. Null if it has none, or none for a model that was used. */
export function priceOf(usage: ReadonlyMap<string, Usage>, prices: Config['prices']): number | null {
  if (prices.length === 0) return null;
  let total = 0;
  for (const [name, { inputTokens, cachedTokens, outputTokens }] of usage) {
    const price = prices.find(({ model }) => model === name);
    if (!price) return null;
    total += (inputTokens - cachedTokens) * price.input + cachedTokens * price.cached + outputTokens * price.output;
  }
  return total / 1_000_000;
}
