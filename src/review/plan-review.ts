import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import { type Lens, type Settings, exclusionsOf, loadSettings } from '../config/index.js';
import {
  type Clone,
  type Range,
  StoreDamaged,
  type Target,
  findClone,
  openRepository,
  readChange,
  resolveTarget,
} from '../git/index.js';
import {
  type Assignment,
  EFFORTS,
  type Effort,
  type OpenModel,
  assignModels,
  chooseChallenger,
  openModels,
} from '../models/index.js';
import { type Environment, UserError, createRedactor, plural, unknownName } from '../system/index.js';
import { basisOf } from './basis.js';
import { briefsOf } from './lens/briefs.js';
import type { Memory, Reuse } from './memory/memory.js';
import type { Plan, PlannedLens } from './plan.js';
import { openProving } from './proof/open-proving.js';
import type { Progress } from './report.js';
import type { LookUpDiscussion } from './sources.js';
import { inReportOrder } from './verdict.js';

export interface ReviewRequest {
  /** The repository, or a folder in it. */
  cwd: string;
  /** By default, the one at `cwd`. Null when the target is in another repository. */
  clone?: Clone | null;
  /** What the paths in `configFile` and `models` are relative to. By default, `cwd`. */
  startDir?: string;
  env: Environment;
  target: Target;
  /** For `replay`, which has already read what `target` and `configFile` stand for. */
  known?: { range: Range; notices: string[]; settings: Settings };
  /** By default, those of the config. */
  lenses?: string[];
  /** Each is `SPEC` or `LENS=SPEC`. */
  models: string[];
  /** By default, that of the config. */
  effort?: string;
  configFile?: string;
  /** Makes `auto` with no key an error. */
  requireModel: boolean;
  lookUp?: LookUpDiscussion;
  memory?: Memory;
  /** By default, `same-input`. */
  reuse?: Reuse;
  /** Runs the change in a sandbox. */
  prove?: boolean;
  signal: AbortSignal;
  onProgress(event: Progress): void;
  /** Awaited as soon as the settings are read, before anything else in the plan can fail. */
  onSettings?(settings: Settings): Promise<void>;
}

/** Reads and checks everything that a review needs, so that bad input is refused before any model is asked. */
export function planReview(request: ReviewRequest): Promise<Plan> {
  return makePlan(request).catch((error: unknown) => {
    if (!(error instanceof StoreDamaged)) throw error;
    // Opening the store again makes it afresh.
    return makePlan(request);
  });
}

async function makePlan(request: ReviewRequest): Promise<Plan> {
  const { cwd, startDir = cwd, env, target, signal, lookUp } = request;
  const startedAt = Date.now();
  const stop = stoppedBy(signal);
  request.onProgress({ kind: 'step', text: 'Reading the change' });

  const clone = request.clone === undefined ? await findClone(cwd, env, stop.signal) : request.clone;
  const remote = target.kind === 'hosted' ? target.remote : undefined;
  if (clone === null && remote === undefined) throw notARepository(cwd);
  const repo = await openRepository({ clone, remote, env, signal: stop.signal });
  const { range, notices } = request.known ?? (await resolveTarget(repo, target));
  const configFile = request.configFile === undefined ? undefined : resolve(startDir, request.configFile);
  const settings =
    request.known?.settings ?? (await loadSettings({ repo, baseTip: range.baseTip, head: range.head, configFile }));
  await request.onSettings?.(settings);
  const config = { ...settings.config, effort: chooseEffort(request.effort ?? settings.config.effort) };
  const proving = request.prove ? await openProving(env, stop.signal) : undefined;
  stopAfter(stop, config.budget.minutes + (proving ? config.prove.minutes : 0), startedAt);

  const chosen = chooseLenses(settings, request.lenses);
  const assigned = assignModels({
    lenses: chosen.map(({ name }) => name),
    flags: request.models,
    knownLenses: [...settings.lenses.keys()],
    configured: config.models,
    env,
    requireModel: request.requireModel,
  });
  const [change, lenses] = await Promise.all([
    readChange(repo, range, exclusionsOf(config)),
    planLenses(chosen, settings, assigned, openModels({ env, cwd: startDir })),
  ]);
  return {
    repo,
    change,
    config,
    lenses,
    complete: settings.fromBase && config.lenses.every((name) => assigned.byLens.has(name)),
    basis: basisOf(settings, range),
    notices: [...notices, ...settings.notices, ...(change.files.length > 0 ? assigned.notices : [])],
    redactor: createRedactor({ ...env, REVIEW_SWARM_GITHUB_TOKEN: remote?.token }),
    lookUp,
    memory: request.memory,
    reuse: request.reuse ?? 'same-input',
    proving,
    signal,
    stop,
    startedAt,
    onProgress: (event) => request.onProgress(event),
  };
}

export function notARepository(cwd: string): UserError {
  return new UserError(
    `${cwd} is not in a git repository. Run this inside one, or name one with -C DIR. ` +
      'A pull request needs no clone: --pr URL, or --pr N --repo OWNER/NAME.',
  );
}

function chooseEffort(named: string): Effort {
  const effort = EFFORTS.find((each) => each === named);
  if (!effort) throw new UserError(unknownName('effort', named, EFFORTS));
  return effort;
}

function chooseLenses({ config, lenses }: Settings, named: readonly string[] = config.lenses): Lens[] {
  if (named.length === 0) throw new UserError('No lens is named, and a gate that checks nothing cannot pass.');
  const chosen = [...new Set(named)].map((name) => {
    const lens = lenses.get(name);
    if (!lens) throw new UserError(unknownName('lens', name, [...lenses.keys()]));
    return lens;
  });
  return inReportOrder(chosen);
}

export function stoppedBy(signal: AbortSignal): AbortController {
  signal.throwIfAborted();
  const stop = new AbortController();
  // Every git process and request listens to it.
  setMaxListeners(0, stop.signal);
  signal.addEventListener('abort', () => stop.abort(signal.reason), { once: true });
  return stop;
}

function stopAfter(stop: AbortController, minutes: number, startedAt: number): void {
  const reason = `The review's ${plural(minutes, 'minute')} ran out. Raise \`budget.minutes\` in the config.`;
  const left = Math.max(0, startedAt + minutes * 60_000 - Date.now());
  const timer = setTimeout(() => stop.abort(new UserError(reason)), left).unref();
  stop.signal.addEventListener('abort', () => clearTimeout(timer));
}

/** Gives each lens its briefs, and opens its model and the one that is to challenge its blockers. */
async function planLenses(
  lenses: readonly Lens[],
  settings: Settings,
  assigned: Assignment,
  open: OpenModel,
): Promise<PlannedLens[]> {
  const { lenses: configured, models } = settings.config;
  const hasModel = (name: string): boolean =>
    assigned.byLens.has(name) ? assigned.byLens.get(name) !== null : models[name] !== 'none';
  const gate = [...new Set([...configured, ...assigned.byLens.keys()])].filter(hasModel);
  const [named, others] = await Promise.all([
    assigned.challenger && open(assigned.challenger),
    Promise.all(assigned.inPlay.map(open)),
  ]);
  const inPlay = [...new Set(named ? [...others, named] : others)];
  return Promise.all(
    lenses.map(async (lens) => {
      const spec = assigned.byLens.get(lens.name);
      const model = spec ? await open(spec) : null;
      const challenger = model && (named ?? chooseChallenger(model, others));
      return { name: lens.name, ...briefsOf(lens, settings, gate), model, inPlay, challenger };
    }),
  );
}
