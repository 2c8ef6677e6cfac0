import { type Settings, exclusionsOf } from '../../config/index.js';
import { ChangeTooLarge, GitError, type Range, type Repository, rangeOfMerged } from '../../git/index.js';
import { assignModels } from '../../models/index.js';
import { UserError, createRedactor } from '../../system/index.js';
import { estimateReview } from '../estimate.js';
import { type ReviewRequest, planReview, stoppedBy } from '../plan-review.js';
import type { Plan } from '../plan.js';
import { type ReplayOptions, type ReplayPlace, openReplay, requireRules } from '../replay.js';
import type { Report } from '../report.js';
import { runReview } from '../run-review.js';
import { type Fix, findRegrets } from './find-regrets.js';
import { findingsOnFix } from './match-fix.js';
import { titleOf } from './read-claims.js';
import type { ListedRegret, RegretsEstimate, RegretsReport, ReviewedRegret } from './regrets-report.js';

export interface RegretsOptions extends ReplayOptions {
  /** Each is `SPEC` or `LENS=SPEC`. Without any, only probes run. */
  model?: string[];
  /** False asks the models even if a result is stored. */
  cache?: boolean;
}

type OnProgress = (done: number, total: number) => void;

interface OpenRegret {
  listed: ListedRegret;
  range: Range;
  fixes: Fix[];
}

/** The regrets of a branch, found and not yet reviewed. */
interface Regrets {
  place: ReplayPlace;
  repo: Repository;
  tip: string;
  settings: Settings;
  /** What every review is asked for. */
  request: Pick<ReviewRequest, 'models' | 'reuse' | 'prove'>;
  asksModel: boolean;
  notices: string[];
  changes: number;
  all: OpenRegret[];
  startedAt: number;
}

/** Checks the input, then searches the branch's last changes. No model is asked. */
export async function openRegrets(
  options: RegretsOptions,
  where: ReplayPlace,
  onProgress: OnProgress,
): Promise<Regrets> {
  const startedAt = Date.now();
  const place = { ...where, signal: stoppedBy(where.signal).signal };
  const { repo, tip, settings, commits } = await openReplay(options, place);
  const { config } = settings;
  const modelFlags = options.model ?? ['none'];
  const { byLens, notices } = assignModels({
    lenses: config.lenses,
    flags: modelFlags,
    knownLenses: [...settings.lenses.keys()],
    configured: config.models,
    env: place.env,
    requireModel: false,
  });
  const asksModel = [...byLens.values()].some((spec) => spec !== null);
  if (!asksModel) requireRules(config);

  const redactor = createRedactor(place.env);
  const all: OpenRegret[] = [];
  for (const { change, fixes } of await findRegrets(repo, commits, exclusionsOf(config), onProgress)) {
    const range = await rangeOfMerged(repo, change);
    const listed = {
      commit: change.sha,
      subject: await redactor.text(titleOf(change)),
      base: range.base,
      head: range.head,
      fix: fixes[0].commit.sha,
      fixes: await Promise.all(
        fixes.map(async ({ commit, link }) => ({
          commit: commit.sha,
          subject: await redactor.text(titleOf(commit)),
          link,
        })),
      ),
    };
    all.push({ listed, range, fixes });
  }
  const request: Regrets['request'] = {
    models: modelFlags,
    prove: options.prove,
    reuse: options.cache === false ? 'never' : 'same-input',
  };
  return { place, repo, tip, settings, request, asksModel, notices, changes: commits.length, all, startedAt };
}

/** Reviews each as the gate would have on the day that it was merged, and compares the findings with its fixes. */
export async function reviewRegrets(opened: Regrets, onProgress: OnProgress): Promise<RegretsReport> {
  const { tip, changes, all, notices } = opened;
  const regrets: RegretsReport['regrets'] = [];
  const unreviewed: RegretsReport['unreviewed'] = [];
  const spent: RegretsReport['spent'] = [];
  const models = new Set<string>();
  for (const [done, regret] of all.entries()) {
    onProgress(done, all.length);
    const errors = await withPlan(opened, regret, async (plan) => {
      const report = await runReview(plan);
      for (const { name, model, usage, cost, cached } of report.lenses) {
        if (model === null) continue;
        models.add(model);
        spent.push({ commit: regret.listed.commit, lens: name, usage, cost, cached });
      }
      const failures = [...new Set(report.lenses.flatMap(({ error }) => error ?? []))];
      if (failures.length === 0) regrets.push(await compare(opened.repo, plan, regret, report));
      return failures;
    });
    if (errors.length > 0) unreviewed.push({ ...regret.listed, errors });
  }
  const found = regrets.filter((regret) => regret.found).length;
  const totals = { changes, regrets: all.length, found, missed: regrets.length - found, errors: unreviewed.length };
  const durationMs = Date.now() - opened.startedAt;
  return { version: 1, tip, regrets, unreviewed, totals, models: [...models], spent, notices, durationMs };
}

/** Works out what the reviews would send, and sends nothing. */
export async function estimateRegrets(opened: Regrets, onProgress: OnProgress): Promise<RegretsEstimate> {
  const { tip, changes, all, settings } = opened;
  const regrets: RegretsEstimate['regrets'] = [];
  for (const [done, regret] of all.entries()) {
    const entry: RegretsEstimate['regrets'][number] = { ...regret.listed, estimatedTokens: 0, cost: 0, errors: [] };
    regrets.push(entry);
    if (!opened.asksModel) continue;
    onProgress(done, all.length);
    entry.errors = await withPlan(opened, regret, async (plan) => {
      const { estimatedTokens, lenses } = await estimateReview(plan);
      const costs = lenses.flatMap(({ model, cost }) => (model === null ? [] : [cost]));
      entry.estimatedTokens = estimatedTokens;
      entry.cost = costs.reduce((sum, cost) => (sum === null || cost === null ? null : sum + cost), 0);
      return [];
    });
  }
  const estimatedTokens = regrets.reduce((sum, regret) => sum + regret.estimatedTokens, 0);
  const budgetTokens = settings.config.budget.tokens;
  return { version: 1, dryRun: true, tip, changes, regrets, estimatedTokens, budgetTokens };
}

/** Lends one regret's plan, with a budget of its own. Returns what kept it from being reviewed. */
async function withPlan(
  { place, repo, settings, request }: Regrets,
  { range }: OpenRegret,
  use: (plan: Plan) => Promise<string[]>,
): Promise<string[]> {
  let plan: Plan | undefined;
  try {
    plan = await planReview({
      ...place,
      ...request,
      clone: repo.clone,
      target: { kind: 'local', base: range.base, head: range.head },
      known: { range, settings, notices: [] },
      requireModel: false,
      onProgress: () => undefined,
    });
    return await use(plan);
  } catch (error) {
    place.signal.throwIfAborted();
    // Any other refusal while planning, such as of a model, would be the same for every change.
    const isOwn = error instanceof GitError || error instanceof ChangeTooLarge || (plan && error instanceof UserError);
    if (!isOwn) throw error;
    return [await createRedactor(place.env).text(error.message)];
  } finally {
    plan?.stop.abort();
  }
}

async function compare(repo: Repository, plan: Plan, regret: OpenRegret, report: Report): Promise<ReviewedRegret> {
  const all = report.lenses.flatMap((lens) => lens.findings);
  const hits = [];
  for (const fix of regret.fixes) hits.push(await findingsOnFix(repo, plan.change, all, fix));
  const matched = regret.fixes[hits.findIndex((each) => each.length > 0)];
  const onFix = new Set(hits.flat());
  return {
    ...regret.listed,
    fix: matched?.commit.sha ?? regret.listed.fix,
    found: matched !== undefined,
    verdict: report.verdict,
    findings: all.map((finding) => ({ ...finding, onFix: onFix.has(finding) })),
  };
}
