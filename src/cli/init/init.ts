import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CONFIG_FILE, CONFIG_FILES } from '../../config/index.js';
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
import { withSignIn } from './cloud-sign-in.js';
import { CODE_OWNERS, judgeOwners } from './code-owners.js';
import { NOTHING_FOUND, type TeamChoices, draftConfig, extendsElsewhere, surveyRepository } from './draft-config.js';
import { findOwnAddress } from './find-own-address.js';
import { CONFIG_TOKEN_INPUT, PLACEHOLDER, WORKFLOW_FOLDER, findWorkflows } from './gate-workflows.js';
import { leftToDo } from './left-to-do.js';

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
  if (team.extends !== undefined) checkExtends(team.extends);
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
    stdout.write(`      Make sure that it says ${keys.flatMap((key) => (key ? `\`${key}\`` : [])).join(' and ')}\n`);
  }
  const isNew = written.some((path) => path.startsWith(WORKFLOW_FOLDER));
  if (isNew) stdout.write(`\n${describeChoices(spec, address, action === undefined)}\n`);
  const workflows = await findWorkflows(workTree);
  const owners = judgeOwners(await readCodeOwners(workTree), workflows, team.extends ? [team.extends] : []);
  stdout.write(`\n${leftToDo({ spec: isNew ? spec : null, written, workflows, owners, team })}`);
  return 0;
}

function checkExtends(file: string): void {
  if (/^([\w-][\w.-]*\/[\w.-]+\/\S.*\.ya?ml@\S+|\.\/\S.*\.ya?ml)$/.test(file)) return;
  const [, repository, ref, path] = /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/blob\/([^/]+)\/([^?#]+)/.exec(file) ?? [];
  const example = repository ? `${repository}/${path}@${ref}` : 'acme/.github/review-swarm/base.yaml@main';
  throw new UserError(`Give --extends as OWNER/REPO/PATH@REF, such as ${example}, or as ./PATH in this repository.`);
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
  if (!extendsElsewhere(team)) return workflow;
  return workflow.replace(
    /^( +)model: .*\r?\n/m,
    (model, indent: string) => `${model}${indent}${CONFIG_TOKEN_INPUT}\n`,
  );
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
