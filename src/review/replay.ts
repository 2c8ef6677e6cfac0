import { resolve } from 'node:path';
import { type Config, type Lens, type Settings, exclusionsOf, loadSettings } from '../config/index.js';
import {
  ChangeTooLarge,
  type Commit,
  GitError,
  type Repository,
  completeHistory,
  defaultBase,
  findClone,
  mergedCommits,
  openRepository,
  rangeOfMerged,
  readChange,
  resolveRevision,
} from '../git/index.js';
import { type Finding, type Severity, isProofRule, lensOfRule } from '../probes/index.js';
import { type Environment, UserError, createRedactor, unknownName } from '../system/index.js';
import { unmatchedPaths } from './choose-lenses.js';
import { stoppedBy } from './plan-review.js';
import type { Plan, PlannedLens } from './plan.js';
import { openProving } from './proof/open-proving.js';
import type { Report, SwarmVerdict, TestSummary } from './report.js';
import { runReview } from './run-review.js';

export interface ReplayedChange {
  /** The commit that brought the change into the branch. */
  commit: string;
  subject: string;
  verdict: SwarmVerdict;
  findings: Finding[];
  errors: string[];
  /** With `--prove`: what was run, and what could not be checked. */
  tests?: TestSummary;
  notices?: string[];
}

/** What `replay --format json` prints. */
export interface ReplayReport {
  version: 1;
  tip: string;
  /** As in a review's report. They are read once, for all changes. */
  extends?: Report['extends'];
  /** About the settings. Absent if there are none. */
  notices?: string[];
  /** Oldest first. */
  changes: ReplayedChange[];
  /** For each rule that ran, its findings by severity, and in how many changes it fired. */
  rules: ({ rule: string; changes: number } & Record<Severity, number>)[];
  totals: { changes: number; blocked: number; errors: number; concerns: number };
  durationMs: number;
}

export interface ReplayOptions {
  last: number;
  base?: string;
  config?: string;
  rule?: string[];
  prove?: boolean;
}

export interface ReplayPlace {
  cwd: string;
  startDir: string;
  env: Environment;
  signal: AbortSignal;
}

/** The branch's last merged changes, oldest first, and the settings at its tip with only the chosen rules on. */
export async function openReplay(
  options: ReplayOptions,
  { cwd, startDir, env, signal }: ReplayPlace,
): Promise<{ repo: Repository; tip: string; settings: Settings; commits: Commit[] }> {
  const clone = await findClone(cwd, env, signal);
  if (clone === null) throw new UserError(`${cwd} is not in a git repository. Run this inside one, or use -C DIR.`);
  const repo = await openRepository({ clone, env, signal });
  await completeHistory(repo);
  if (repo.historyGap !== null) throw new UserError(repo.historyGap);
  const tip = await (options.base === undefined ? defaultBase(repo) : resolveRevision(repo, options.base, '--base'));
  const configFile = options.config === undefined ? undefined : resolve(startDir, options.config);
  const settings = await loadSettings({ repo, baseTip: tip, head: tip, configFile });
  const config = { ...settings.config, rules: chooseRules(settings.config, options) };
  const commits = await mergedCommits(repo, tip, options.last);
  if (commits.length === 0) throw new UserError('The branch has only its first commit, so there is nothing to replay.');
  return { repo, tip, settings: { ...settings, config }, commits };
}

export function requireRules({ rules }: Config): void {
  if (rules.size === 0) throw new UserError('No rule is on, so there is nothing to replay. Switch one on in `rules`.');
}

/** Runs the probes on the last changes that were merged into a branch. */
export async function runReplay(
  options: ReplayOptions,
  place: ReplayPlace,
  onProgress: (done: number, total: number) => void,
): Promise<ReplayReport> {
  const { env, signal } = place;
  const startedAt = Date.now();
  const stop = stoppedBy(signal);
  const proving = options.prove ? await openProving(env, stop.signal) : undefined;
  const { repo, tip, settings, commits } = await openReplay(options, { ...place, signal: stop.signal });
  const { config } = settings;
  requireRules(config);
  const rules = [...config.rules.keys()];
  const lenses = [...settings.lenses.values()]
    .filter(({ name }) => rules.some((rule) => lensOfRule(rule) === name))
    .map((lens) => ({ ...lens, briefs: [], model: null, challenger: null, inPlay: [] }));

  const quiet = {
    notices: [],
    settingsFiles: settings.ownFiles,
    complete: false,
    lookUp: undefined,
    reuse: 'never' as const,
    onProgress: () => undefined,
  };
  const setting = { ...quiet, repo, config, lenses, proving, redactor: createRedactor(env), signal, stop, startedAt };
  const changes: ReplayedChange[] = [];
  for (const commit of commits) {
    onProgress(changes.length, commits.length);
    changes.push(await replayChange(setting, commit));
  }
  const { extended, notices } = settings;
  const read = { ...(extended.length > 0 && { extends: extended }), ...(notices.length > 0 && { notices }) };
  return { version: 1, tip, ...read, changes, ...summariseReplay(changes, rules), durationMs: Date.now() - startedAt };
}

function chooseRules({ rules, lenses }: Config, { rule: named, prove = false }: ReplayOptions): Config['rules'] {
  const unproved = prove ? undefined : named?.find(isProofRule);
  if (unproved !== undefined) throw new UserError(`${unproved} runs the tests of each change. Add --prove.`);
  const active = [...rules].filter(([rule]) => lenses.includes(lensOfRule(rule)) && (prove || !isProofRule(rule)));
  const names = active.map(([rule]) => rule);
  const unknown = named?.find((rule) => !names.includes(rule));
  if (unknown !== undefined) throw new UserError(unknownName('or disabled rule', unknown, names));
  return new Map(active.filter(([rule]) => named?.includes(rule) ?? true));
}

export function summariseReplay(
  changes: readonly ReplayedChange[],
  rules: readonly string[],
): Pick<ReplayReport, 'rules' | 'totals'> {
  const all = changes.flatMap(({ findings }) => findings);
  const count = (severity: Severity, rule?: string): number =>
    all.filter((finding) => finding.severity === severity && (rule === undefined || finding.rule === rule)).length;
  return {
    rules: rules.map((rule) => ({
      rule,
      changes: changes.filter(({ findings }) => findings.some((finding) => finding.rule === rule)).length,
      blocker: count('blocker', rule),
      concern: count('concern', rule),
      note: count('note', rule),
    })),
    totals: {
      changes: changes.length,
      blocked: changes.filter(({ verdict }) => verdict === 'failed').length,
      errors: changes.filter(({ errors }) => errors.length > 0).length,
      concerns: count('concern'),
    },
  };
}

/** Reviews one merged change as the gate would have, on the day that it was merged. */
async function replayChange(
  setting: Omit<Plan, 'change' | 'lenses'> & { lenses: (PlannedLens & Lens)[] },
  commit: Commit,
): Promise<ReplayedChange> {
  const { repo, config, redactor } = setting;
  const known = { commit: commit.sha, subject: await redactor.text(commit.subject) };
  try {
    const change = await readChange(repo, await rangeOfMerged(repo, commit), exclusionsOf(config));
    const planned = setting.lenses.map((lens) => ({ ...lens, unmatchedPaths: unmatchedPaths(lens, change) }));
    const { verdict, lenses } = await runReview({ ...setting, lenses: planned, change });
    const errors = [...new Set(lenses.flatMap(({ error }) => error ?? []))];
    const { tests, notices } = lenses.find((lens) => lens.tests) ?? {};
    return { ...known, verdict, findings: lenses.flatMap(({ findings }) => findings), errors, tests, notices };
  } catch (error) {
    if (!(error instanceof GitError || error instanceof ChangeTooLarge)) throw error;
    return { ...known, verdict: 'error', findings: [], errors: [await redactor.text(error.message)] };
  }
}
