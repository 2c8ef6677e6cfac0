import { type Config, loadSettings } from '../../config/index.js';
import {
  type Clone,
  type Range,
  type Repository,
  type Target,
  defaultBase,
  openRepository,
  resolveRevision,
  resolveTarget,
} from '../../git/index.js';
import type { Environment } from '../../system/index.js';
import { basisOf } from '../basis.js';
import type { ReportedChange } from '../report.js';
import type { Expected } from './aggregate-reports.js';

interface ExpectedRequest {
  clone: Clone | null;
  target: Target;
  /** What the reports say that they are about. It counts only where the target names no head. */
  claimed?: ReportedChange;
  env: Environment;
  signal: AbortSignal;
}

/** Reads from git which lenses are required, and on which commits. */
export async function readExpected(
  request: ExpectedRequest,
): Promise<Expected & Pick<Config, 'waivers' | 'dismiss' | 'comments'>> {
  const { clone, target, claimed, env, signal } = request;
  const remote = target.kind === 'hosted' ? target.remote : undefined;
  const repo = await openRepository({ clone, remote, env, signal });
  const range = await rangeOf(repo, target, claimed);
  const settings = await loadSettings({ repo, baseTip: range.baseTip, head: range.known ? range.head : range.baseTip });
  const { base, head, pr } = range;
  const lenses = { required: settings.config.lenses, known: [...settings.lenses.keys()] };
  const basis = basisOf(settings, range);
  // The merge base may be missing from the clone, or have had a broken config.
  const then = await loadSettings({ repo, baseTip: base, head: base }).catch(() => null);
  const settingsStood = then !== null && basisOf(then, range).settings === basis.settings;
  const { waivers, dismiss, enforce, comments } = settings.config;
  return {
    base,
    head,
    pr,
    basis,
    settingsStood,
    extended: settings.extended,
    ...lenses,
    waivers,
    dismiss,
    enforce,
    comments,
  };
}

/** `known` is false for commits that are taken on the reports' word, which the clone need not have. */
async function rangeOf(
  repo: Repository,
  target: Target,
  claimed?: ReportedChange,
): Promise<Range & { known: boolean }> {
  if (target.kind !== 'local' || target.head !== undefined) {
    return { ...(await resolveTarget(repo, target)).range, known: true };
  }
  if (target.base !== undefined && claimed) return rangeOf(repo, { ...target, head: claimed.head });
  const baseTip = await (target.base === undefined ? defaultBase(repo) : resolveRevision(repo, target.base, '--base'));
  const { base = '', head = '', pr = null } = claimed ?? {};
  return { baseTip, base, head, pr, title: '', description: '', uncommitted: false, known: false };
}
