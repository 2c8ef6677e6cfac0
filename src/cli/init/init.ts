import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CONFIG_FILE, CONFIG_FILES, CONFIG_TOKEN } from '../../config/index.js';
import { findClone, openRepository } from '../../git/index.js';
import { loginHost } from '../../github/index.js';
import {
  KEYED_PROVIDERS,
  KEYED_SPEC_FORMS,
  type ModelSpec,
  PROVIDERS,
  modelName,
  parseModelSpec,
} from '../../models/index.js';
import { type Environment, UserError, codeOf, messageOf, packagePath, setting } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { signInSteps, withSignIn } from './cloud-sign-in.js';
import { CODE_OWNERS, type Owners, judgeOwners } from './code-owners.js';
import { NOTHING_FOUND, type TeamChoices, draftConfig, surveyRepository } from './draft-config.js';
import { findOwnAddress } from './find-own-address.js';
import { PLACEHOLDER, REPLACE_PLACEHOLDER, WORKFLOW_FOLDER, findWorkflows } from './gate-workflows.js';

export interface InitFlags extends TeamChoices {
  model?: string;
  action?: string;
}

const WORKFLOWS = { gate: 'review-swarm.yml', 'follow-up': 'review-swarm-follow-up.yml' };
/** The templates' line `model: none`, with the comment above it. */
const NO_MODEL = /^(?: +#.*\r?\n)*( +)model: none/m;

/** `review-swarm init`. It overwrites nothing, and adds nothing that is there under another name. */
export async function init(
  { action, model, ...team }: InitFlags,
  { cwd, env, signal, stdout }: Invocation,
): Promise<number> {
  const spec = chooseModel(model, env);
  if (action !== undefined && !/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(action)) {
    throw new UserError(
      'Give --action as OWNER/NAME@REF: the repository that holds review-swarm, and a tag or commit of it.',
    );
  }
  if (team.extends !== undefined && !/^[\w.-]+\/[\w.-]+\/\S.*\.ya?ml@\S+$/.test(team.extends))
    throw new UserError('Give --extends as OWNER/REPO/PATH@REF, such as acme/.github/review-swarm/base.yaml@main.');
  const clone = await findClone(cwd, env, signal);
  if (!clone?.workTree)
    throw new UserError(`${cwd} is not in a git work tree. Run this inside one, or name one with -C DIR.`);
  const { workTree } = clone;
  const address = action ?? (await findOwnAddress(env, signal));

  /** Null for a file that is there. */
  const files = new Map<string, string | null>();
  const present = await findWorkflows(workTree);
  for (const [role, name] of Object.entries(WORKFLOWS)) {
    const theirs = present.find((workflow) => workflow.role === role);
    files.set(
      theirs?.path ?? `${WORKFLOW_FOLDER}/${name}`,
      theirs ? null : withConfigToken(await draftWorkflow(name, spec, address), team),
    );
  }
  const config = CONFIG_FILES.find((path) => existsSync(join(workTree, path)));
  const head = config ? null : await clone.git.commit('HEAD');
  const found = head ? await surveyRepository(await openRepository({ clone, env, signal }), head) : NOTHING_FOUND;
  files.set(
    config ?? CONFIG_FILE,
    config ? null : draftConfig(found, loginHost(env) === 'github.com' ? address : null, team),
  );

  const written = [];
  for (const [path, text] of files) {
    const made = text !== null && (await create(join(workTree, path), text));
    if (made) written.push(path);
    stdout.write(made ? `Wrote ${path}\n` : `Kept  ${path}, which exists\n`);
  }
  if (config && (team.extends !== undefined || team.trial)) {
    const keys = [team.extends !== undefined && `extends: ${team.extends}`, team.trial && 'enforce: false'];
    stdout.write(`      Add to it yourself: ${keys.filter(Boolean).join(', and ')}\n`);
  }
  const isNew = written.some((path) => path.startsWith(WORKFLOW_FOLDER));
  if (isNew) stdout.write(`\n${describeChoices(spec, address, action === undefined)}\n`);
  const workflows = await findWorkflows(workTree);
  const withPlaceholder = workflows.flatMap(({ path, placeholder }) => (placeholder ? path : []));
  const owners = judgeOwners(await readCodeOwners(workTree), workflows);
  stdout.write(`\n${leftToDo({ spec: isNew ? spec : null, written, withPlaceholder, owners, team })}`);
  return 0;
}

async function readCodeOwners(workTree: string): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>();
  for (const path of CODE_OWNERS) {
    const text = await readFile(join(workTree, path), 'utf8').catch(() => null);
    if (text !== null) found.set(path, text.split('\n'));
  }
  return found;
}

/** By default the provider whose key is set here, else none, so that the first pull request does not end in `error`. */
function chooseModel(named: string | undefined, env: Environment): ModelSpec {
  const keyed = KEYED_PROVIDERS.find(({ variable }) => setting(env, variable));
  const spec = parseModelSpec(named ?? keyed?.name ?? 'none');
  const row = PROVIDERS.get(spec.provider);
  if (spec.provider === 'none' || row?.automatic || row?.cloud) return spec;
  throw new UserError(`init sets up ${KEYED_SPEC_FORMS} or none. For another model, edit the workflows afterwards.`);
}

async function draftWorkflow(name: string, spec: ModelSpec, address: string | null): Promise<string> {
  const text = await readFile(packagePath('examples', 'workflows', name), 'utf8');
  const placed = text.replace(PLACEHOLDER, address ?? PLACEHOLDER);
  if (spec.provider === 'none') return placed;
  const lines = [
    '# Without credentials the review is an error, never a weaker pass. To run with no key, write `model: none`.',
    `model: ${JSON.stringify(modelName(spec))}`,
  ];
  return withSignIn(placed, spec).replace(NO_MODEL, (_, indent: string) =>
    lines.map((line) => indent + line).join('\n'),
  );
}

/** A secret that does not exist is empty, which is right for a public shared repository. */
function withConfigToken(workflow: string, team: TeamChoices): string {
  if (team.extends === undefined) return workflow;
  const line = `config-token: \${{ secrets.${CONFIG_TOKEN} }}`;
  return workflow.replace(/^( +)model: .*\r?\n/m, (model, indent: string) => `${model}${indent}${line}\n`);
}

function describeChoices(spec: ModelSpec, address: string | null, guessed: boolean): string {
  const model =
    spec.provider === 'none' ? 'none, so only the probes run. The workflows say how to add one' : modelName(spec);
  const action = address
    ? `${address}${guessed ? ', where this copy came from' : ''}`
    : 'a placeholder, because this copy does not know its address on GitHub';
  return [
    `Model:  ${model}`,
    `Action: ${action}`,
    '        If its repository is private, share it there under Settings > Actions > General > Access.',
    '        Only private repositories can then use it.',
  ].join('\n');
}

/** False if it exists. */
async function create(path: string, text: string): Promise<boolean> {
  try {
    await mkdir(dirname(path), { recursive: true });
    return await writeFile(path, text, { flag: 'wx' }).then(
      () => true,
      (error: unknown) => (codeOf(error) === 'EEXIST' ? false : Promise.reject(error)),
    );
  } catch (error) {
    throw new UserError(`Cannot write ${path} (${messageOf(error)}). Make its folder writable, and run init again.`);
  }
}

interface SetUp {
  /** Null if no workflow was written. */
  spec: ModelSpec | null;
  written: readonly string[];
  withPlaceholder: readonly string[];
  owners: Owners;
  team: TeamChoices;
}

/** In an order that never leaves the branch waiting for a status that nothing sets. */
function leftToDo({ spec, written, withPlaceholder, owners, team }: SetUp): string {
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
    spec && signInSteps(spec),
    team.extends !== undefined && [
      'If the shared repository is not public, add a token that can read its contents, as a secret:',
      `  gh secret set ${CONFIG_TOKEN}`,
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
    (team.trial || team.extends !== undefined) && [
      'During a trial, the status is "review-swarm/advisory". Take the next step only once `enforce: false` is gone.',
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
