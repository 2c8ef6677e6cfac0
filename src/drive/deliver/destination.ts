import type { GitHub } from '../../github/connect.js';
import { defaultBranch } from '../../github/draft-pulls.js';
import { whoAmI } from '../../github/who-am-i.js';
import type { ActiveRun } from '../run/run.js';

export function deliveryBranch({ id }: ActiveRun): string {
  return `drive/${id}`;
}

/** The branch that the pull request is for. */
export async function targetBranch({ journal }: ActiveRun, github: GitHub): Promise<string> {
  return journal.state.branch ?? defaultBranch(github);
}

/** What a person should know about a pull request that this token opens. */
export async function tokenNotices(github: GitHub): Promise<string[]> {
  if ((await whoAmI(github)) !== 'github-actions[bot]') return [];
  return [
    "The token is the workflow's own `GITHUB_TOKEN`, so the pull request's workflows wait for a person's approval. " +
      "With a GitHub App's token they start at once.",
  ];
}
