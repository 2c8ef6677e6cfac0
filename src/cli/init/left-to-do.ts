import { CONFIG_TOKEN } from '../../config/index.js';
import { type ModelSpec, PROVIDERS, modelName } from '../../models/index.js';
import { signInSteps } from './cloud-sign-in.js';
import type { Owners } from './code-owners.js';
import { type TeamChoices, extendsElsewhere } from './draft-config.js';
import { CONFIG_TOKEN_INPUT, type GateWorkflow, REPLACE_PLACEHOLDER } from './gate-workflows.js';

interface SetUp {
  /** Null if no workflow was written. */
  spec: ModelSpec | null;
  written: readonly string[];
  workflows: readonly GateWorkflow[];
  owners: Owners;
  team: TeamChoices;
}

/** In an order that never leaves the branch waiting for a status that nothing sets. */
export function leftToDo({ spec, written, workflows, owners, team }: SetUp): string {
  const withPlaceholder = workflows.flatMap(({ path, placeholder }) => (placeholder ? path : []));
  const reviewing = workflows.filter(({ role }) => role !== 'other');
  const withoutToken = reviewing.filter(({ inputs }) => !inputs.includes('config-token'));
  const asksModel = reviewing.some(({ models }) => models.join().trim() !== 'none');
  const unguarded = owners.missing.length > 0;
  const toCommit = unguarded ? [...written, owners.file] : written;
  const key = spec && PROVIDERS.get(spec.provider)?.needs;
  const steps = [
    withPlaceholder.length > 0 && [
      REPLACE_PLACEHOLDER,
      ...withPlaceholder.map((path) => `  ${path}`),
      'If there is none, push a clone of review-swarm to a repository that yours may use.',
    ],
    spec === null &&
      asksModel && ["Add the model's key that the workflows name to the repository's secrets, if it is not there."],
    key && [
      `Add the secret for ${modelName(spec)}, in Settings > Secrets and variables > Actions, or:`,
      `  gh secret set ${key}`,
      'With no key, set `model: none` in the workflows, and the probes alone are the gate.',
    ],
    spec && signInSteps(spec),
    extendsElsewhere(team) && [
      'If the shared repository is not public, save a token that can read its contents as a secret,',
      'here or once for the whole organisation:',
      `  gh secret set ${CONFIG_TOKEN}`,
      ...(withoutToken.length > 0 ? [`Then add the input \`${CONFIG_TOKEN_INPUT}\` in`] : []),
      ...withoutToken.map(({ path }) => `  ${path}`),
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
    ['In Settings > Rules, for that branch, require a review from code owners.'],
    [
      'There, require the status "review-swarm" from GitHub Actions.',
      ...(team.trial || team.extends !== undefined
        ? ['Wait with this while the config says `enforce: false`: a trial sets only "review-swarm/advisory".']
        : []),
    ],
  ];
  const numbered = steps.filter((step) => Array.isArray(step)).map((lines, i) => `${i + 1}. ${lines.join('\n   ')}`);
  const next = '`review-swarm doctor` checks the set-up, and `review-swarm replay` tries the probes on your past work.';
  return `Left to do:\n${numbered.join('\n')}\n\n${next}\n`;
}
