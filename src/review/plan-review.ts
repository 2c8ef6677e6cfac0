import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import { type Lens, type Settings, exclusionsOf, loadSettings } from '../config/index.js';
import {
  type Change,
  type Clone,
  type Range,
  StoreDamaged,
  type Target,
  findClone,
  openRepository,
  readChange,
  resolveTarget,
} from '../git/index.js';
import { EFFORTS, type Effort, type OpenModel, chooseChallenger, openModels } from '../models/index.js';
import { UserError, createRedactor, plural, unknownName } from '../system/index.js';
import { basisOf } from './basis.js';
import {
  type LensModels,
  type LensRequest,
  chooseLenses,
  chooseModels,
  isLensFile,
  unmatchedPaths,
} from './choose-lenses.js';
import { type Conversation, hear } from './conversation.js';
import { briefsOf } from './lens/briefs.js';
import type { Memory, Reuse } from './memory/memory.js';
import type { Plan, PlannedLens } from './plan.js';
import { openProving } from './proof/open-proving.js';
import type { Progress } from './report.js';
import type { LookUpDiscussion } from './sources.js';

export interface ReviewRequest extends LensRequest {
  /** The repository, or a folder in it. */
  cwd: string;
  /** By default, the one at `cwd`. Null when the target is in another repository. */
  clone?: Clone | null;
  /** What the paths in `configFile` and `models` are relative to. By default, `cwd`. */
  startDir?: string;
  target: Target;
  /** For `replay`, which has already read what `target` and `configFile` stand for. */
  known?: { range: Range; notices: string[]; settings: Settings };
  /** By default, that of the config. */
  effort?: string;
  configFile?: string;
  lookUp?: LookUpDiscussion;
  failedChecks?: Plan['failedChecks'];
  conversation?: Conversation;
  memory?: Memory;
  /** By default, `same-input`. */
  reuse?: Reuse;
  /** Runs the change in a sandbox. */
  prove?: boolean;
  /** Files that hold linters' output. */
  imports?: string[];
  signal: AbortSignal;
  onProgress(event: Progress): void;
  /** Awaited as soon as the settings are read, before anything else in the plan can fail. It gives what is remembered. */
  onSettings?(settings: Settings): Promise<Memory>;
}

const TRIAL = 'A lens was read from a file on this machine, so this run is not the gate, and it writes no status.';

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
  const lensFiles = request.lenses?.filter(isLensFile).map((file) => resolve(startDir, file));
  const settings =
    request.known?.settings ??
    (await loadSettings({ repo, baseTip: range.baseTip, head: range.head, configFile, lensFiles }));
  const memory = (await request.onSettings?.(settings)) ?? request.memory;
  const config = { ...settings.config, effort: chooseEffort(request.effort ?? settings.config.effort) };
  const proving = request.prove ? await openProving(env, stop.signal) : undefined;
  stopAfter(stop, config.budget.minutes + (proving ? config.prove.minutes : 0), startedAt);

  const chosen = chooseLenses(settings, request.lenses);
  const change = await readChange(repo, range, exclusionsOf(config));
  const assigned = chooseModels(chosen, settings, change, request);
  const running = chosen.filter(({ name }) => !assigned.leftOut.includes(name));
  const lenses = await planLenses(running, { settings, change }, assigned, openModels({ env, cwd: startDir }));
  const isWhole = config.lenses.every((name) => running.some((lens) => lens.name === name));
  const tried = lensFiles?.length ? [TRIAL] : [];
  const redactor = createRedactor({ ...env, REVIEW_SWARM_GITHUB_TOKEN: remote?.token });
  const heard = await hear(
    { ...request, memory },
    { config, redactor, hasModel: lenses.some(({ model }) => model !== null) },
  );
  return {
    ...heard,
    repo,
    change,
    config,
    lenses,
    complete: settings.fromBase && isWhole && assigned.isAsConfigured,
    basis: basisOf(settings, range),
    extended: settings.extended,
    settingsFiles: settings.ownFiles,
    notices: [
      ...notices,
      ...settings.notices,
      ...tried,
      ...(change.files.length > 0 ? assigned.notices : []),
      ...heard.notices,
    ],
    redactor,
    lookUp,
    failedChecks: request.failedChecks,
    reuse: request.reuse ?? 'same-input',
    proving,
    importFiles: request.imports?.map((file) => resolve(startDir, file)),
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
  { settings, change }: { settings: Settings; change: Change },
  assigned: LensModels,
  open: OpenModel,
): Promise<PlannedLens[]> {
  const { lenses: configured, models } = settings.config;
  const hasModel = (name: string): boolean =>
    assigned.byLens.has(name) ? assigned.byLens.get(name) !== null : models[name] !== 'none';
  const idle = [...settings.lenses.values()].filter((lens) => unmatchedPaths(lens, change)).map(({ name }) => name);
  const absent = new Set([...idle, ...assigned.leftOut]);
  const gate = [...new Set([...configured, ...assigned.byLens.keys()])].filter(
    (name) => hasModel(name) && !absent.has(name),
  );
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
      const limits = { maxSeverity: lens.maxSeverity, unmatchedPaths: unmatchedPaths(lens, change) };
      return { name: lens.name, ...briefsOf(lens, settings, gate), ...limits, model, inPlay, challenger };
    }),
  );
}
