import { type ModelSpec, modelName } from '../../models/model-spec.js';
import { PROVIDERS } from '../../models/providers/providers.js';
import { REPLACE_PLACEHOLDER } from './read-gate-workflow.js';

export interface SetUp {
  /** Null if no workflow was written. */
  spec: ModelSpec | null;
  written: readonly string[];
  withPlaceholder: readonly string[];
}

/** In an order that never leaves the branch waiting for a status that nothing sets. */
export function leftToDo({ spec, written, withPlaceholder }: SetUp): string {
  const key = spec && PROVIDERS.get(spec.provider)?.needs;
  const steps = [
    withPlaceholder.length > 0 && [
      REPLACE_PLACEHOLDER,
      ...withPlaceholder.map((path) => `  ${path}`),
      'If there is none, push a clone of review-swarm to a repository that yours may use.',
    ],
    spec === null && ["Add the model's key that the workflows name to the repository's secrets, if it is not there."],
    key && [
      `Add the secret for ${modelName(spec)}, in Settings > Secrets and variables > Actions, or:`,
      `  gh secret set ${key}`,
    ],
    [
      'A pull request can edit the workflow that judges it, so name an owner in CODEOWNERS, if none is named:',
      '  /.github/        @YOUR-TEAM',
      '  /.review-swarm/  @YOUR-TEAM',
    ],
    written.length > 0 && [
      'Commit the files, and merge them into the default branch:',
      `  git add ${written.join(' ')}`,
    ],
    [
      'In Settings > Rules, for that branch, require the status "review-swarm" from GitHub Actions,',
      'and a review from code owners.',
    ],
  ];
  const numbered = steps.filter((step) => Array.isArray(step)).map((lines, i) => `${i + 1}. ${lines.join('\n   ')}`);
  const next = '`review-swarm doctor` checks the set-up. `review-swarm replay` tries the probes on your past work.';
  return `Left to do:\n${numbered.join('\n')}\n\n${next}\n`;
}
