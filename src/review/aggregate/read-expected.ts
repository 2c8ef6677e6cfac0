import type { Config } from '../../config/config.js';
import { loadSettings } from '../../config/load-settings.js';
import type { Clone } from '../../git/find-clone.js';
import { type Repository, openRepository } from '../../git/open-repository.js';
import type { Range } from '../../git/read-change.js';
import { defaultBase, resolveRevision } from '../../git/resolve-revision.js';
import { resolveTarget } from '../../git/resolve-target.js';
import type { Target } from '../../git/target.js';
import type { Environment } from '../../system/environment.js';
import type { ReportedChange } from '../report.js';
import { basisOf } from './basis-of.js';
import type { Expected } from './check-result.js';

export interface ExpectedRequest {
  clone: Clone | null;
  target: Target;
  /** What the reports say that they are about. It counts only where the target names no head. */
  claimed?: ReportedChange;
  env: Environment;
  signal: AbortSignal;
}

/** Reads from git which lenses are required, and on which commits. */
export async function readExpected(request: ExpectedRequest): Promise<Expected & Pick<Config, 'waivers'>> {
  const { clone, target, claimed, env, signal } = request;
  const remote = target.kind === 'hosted' ? target.remote : undefined;
  const repo = await openRepository({ clone, remote, env, signal });
  const range = await rangeOf(repo, target, claimed);
  const settings = await loadSettings({ repo, baseTip: range.baseTip, head: range.known ? range.head : range.baseTip });
  const { base, head, pr } = range;
  const lenses = { required: settings.config.lenses, known: [...settings.lenses.keys()] };
  return { base, head, pr, basis: basisOf(settings, range), ...lenses, waivers: settings.config.waivers };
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
