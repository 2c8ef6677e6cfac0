import { type ModelSpec, modelName } from '../../models/model-spec.js';
import { PROVIDERS } from '../../models/providers/providers.js';
import type { Owners } from './code-owners.js';
import { REPLACE_PLACEHOLDER } from './read-gate-workflow.js';

export interface SetUp {
  /** Null if no workflow was written. */
  spec: ModelSpec | null;
  written: readonly string[];
  withPlaceholder: readonly string[];
  owners: Owners;
}

/** In an order that never leaves the branch waiting for a status that nothing sets. */
export function leftToDo({ spec, written, withPlaceholder, owners }: SetUp): string {
  const unguarded = owners.missing.length > 0;
  const toCommit = unguarded ? [...written, owners.file] : written;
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
      'With no key, set `model: none` in the workflows, and the probes alone are the gate.',
    ],
    unguarded && [
      `A pull request can edit the gate. Add this to the end of ${owners.file}, with your team or @LOGIN:`,
      ...owners.missing.map((line) => `  ${line}`),
    ],
    toCommit.length > 0 && [
      "From the repository's root, commit the files, and merge them into the default branch:",
      // Many a .gitignore leaves out every name that starts with a dot.
      `  git add --force ${toCommit.join(' ')}`,
    ],
    [
      'In Settings > Rules, for that branch, require the status "review-swarm" from GitHub Actions,',
      'and a review from code owners.',
    ],
  ];
  const numbered = steps.filter((step) => Array.isArray(step)).map((lines, i) => `${i + 1}. ${lines.join('\n   ')}`);
  const next = 'In place of `init`, run `doctor` to check the set-up, or `replay` to try the probes on your past work.';
  return `Left to do:\n${numbered.join('\n')}\n\n${next}\n`;
}
