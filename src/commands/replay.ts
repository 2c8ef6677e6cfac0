import { resolve } from 'node:path';
import type { Config } from '../config/config.js';
import { loadSettings } from '../config/load-settings.js';
import { completeHistory } from '../git/complete-history.js';
import { findClone } from '../git/find-clone.js';
import { mergedCommits } from '../git/merged-changes.js';
import { openRepository } from '../git/open-repository.js';
import { defaultBase, resolveRevision } from '../git/resolve-revision.js';
import { createProgressBar } from '../report/progress-bar.js';
import { renderJson } from '../report/render-json.js';
import { renderReplay } from '../report/render-replay.js';
import { terminalStyle } from '../report/terminal-style.js';
import { replayChange } from '../review/replay-change.js';
import { type ReplayReport, type ReplayedChange, summariseReplay } from '../review/replay-report.js';
import { exitCodes } from '../review/verdict.js';
import { UserError } from '../system/errors.js';
import { createRedactor } from '../system/redact.js';
import { unknownName } from '../system/unknown-name.js';
import type { Invocation } from './invocation.js';
import { stoppedBy } from './plan-review.js';

export interface ReplayFlags {
  last: number;
  base?: string;
  config?: string;
  rule?: string[];
  format: 'text' | 'json';
}

/** `review-swarm replay`. Returns the exit code. */
export async function replay(flags: ReplayFlags, invocation: Invocation): Promise<number> {
  const { env, stdout, stderr } = invocation;
  const bar = createProgressBar(stderr, env);
  const report = await runReplay(flags, invocation, bar.update).finally(bar.stop);
  const style = { ...terminalStyle(stdout, env), root: null };
  stdout.write(flags.format === 'json' ? renderJson(report) : renderReplay(report, style, flags.rule !== undefined));
  return report.totals.errors > 0 ? exitCodes.error : 0;
}

export async function runReplay(
  flags: Omit<ReplayFlags, 'format'>,
  { cwd, startDir, env, signal }: Omit<Invocation, 'stdout' | 'stderr'>,
  onProgress: (done: number, total: number) => void,
): Promise<ReplayReport> {
  const startedAt = Date.now();
  const stop = stoppedBy(signal);
  const clone = await findClone(cwd, env, stop.signal);
  if (clone === null) throw new UserError(`${cwd} is not in a git repository. Run this inside one, or use -C DIR.`);
  const repo = await openRepository({ clone, env, signal: stop.signal });
  await completeHistory(repo);
  if (repo.historyGap !== null) throw new UserError(repo.historyGap);
  const tip = await (flags.base === undefined ? defaultBase(repo) : resolveRevision(repo, flags.base, '--base'));
  const configFile = flags.config === undefined ? undefined : resolve(startDir, flags.config);
  const settings = await loadSettings({ repo, baseTip: tip, head: tip, configFile });
  const config = { ...settings.config, rules: chooseRules(settings.config, flags.rule) };
  const rules = [...config.rules.keys()];
  const lenses = [...settings.lenses.values()]
    .filter(({ name }) => rules.some((rule) => lensOf(rule) === name))
    .map((lens) => ({ ...lens, model: null, challenger: null }));

  const commits = await mergedCommits(repo, tip, flags.last);
  if (commits.length === 0) throw new UserError('The branch has only its first commit, so there is nothing to replay.');
  const quiet = {
    notices: [],
    complete: false,
    lookUp: undefined,
    reuse: 'never' as const,
    onProgress: () => undefined,
  };
  const setting = { ...quiet, repo, config, lenses, redactor: createRedactor(env), signal, stop, startedAt };
  const changes: ReplayedChange[] = [];
  for (const commit of commits) {
    onProgress(changes.length, commits.length);
    changes.push(await replayChange(setting, commit));
  }
  return { version: 1, tip, changes, ...summariseReplay(changes, rules), durationMs: Date.now() - startedAt };
}

function chooseRules({ rules, lenses }: Config, named: readonly string[] | undefined): Config['rules'] {
  const active = [...rules].filter(([rule]) => lenses.includes(lensOf(rule)));
  const names = active.map(([rule]) => rule);
  const unknown = named?.find((rule) => !names.includes(rule));
  if (unknown !== undefined) throw new UserError(unknownName('or disabled rule', unknown, names));
  const chosen = active.filter(([rule]) => named?.includes(rule) ?? true);
  if (chosen.length === 0)
    throw new UserError('No rule is on, so there is nothing to replay. Switch one on in `rules`.');
  return new Map(chosen);
}

function lensOf(rule: string): string {
  return rule.slice(0, rule.indexOf('/'));
}
