import { exclusionsOf } from '../config/exclusions-of.js';
import { ChangeTooLarge } from '../git/change-limits.js';
import type { Commit } from '../git/change.js';
import { GitError } from '../git/git.js';
import { rangeOfMerged } from '../git/merged-changes.js';
import { readChange } from '../git/read-change.js';
import type { Plan } from './plan.js';
import type { ReplayedChange } from './replay-report.js';
import { runReview } from './run-review.js';

/** Reviews one merged change as the gate would have, on the day that it was merged. */
export async function replayChange(setting: Omit<Plan, 'change'>, commit: Commit): Promise<ReplayedChange> {
  const { repo, config, redactor } = setting;
  const known = { commit: commit.sha, subject: await redactor.text(commit.subject) };
  try {
    const change = await readChange(repo, await rangeOfMerged(repo, commit), exclusionsOf(config));
    const { verdict, lenses } = await runReview({ ...setting, change });
    const errors = [...new Set(lenses.flatMap(({ error }) => error ?? []))];
    return { ...known, verdict, findings: lenses.flatMap(({ findings }) => findings), errors };
  } catch (error) {
    if (!(error instanceof GitError || error instanceof ChangeTooLarge)) throw error;
    return { ...known, verdict: 'error', findings: [], errors: [await redactor.text(error.message)] };
  }
}
