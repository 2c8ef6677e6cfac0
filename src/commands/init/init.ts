import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CONFIG_FILE } from '../../config/find-files.js';
import { findClone } from '../../git/find-clone.js';
import { openRepository } from '../../git/open-repository.js';
import { loginHost } from '../../github/hosts.js';
import { KEYED_SPEC_FORMS, type ModelSpec, modelName, parseModelSpec } from '../../models/model-spec.js';
import { setting } from '../../models/providers/provider.js';
import { KEYED_PROVIDERS, PROVIDERS } from '../../models/providers/providers.js';
import type { Environment } from '../../system/environment.js';
import { UserError, codeOf, messageOf } from '../../system/errors.js';
import { packagePath } from '../../system/package-path.js';
import type { Invocation } from '../invocation.js';
import { CODE_OWNERS, judgeOwners } from './code-owners.js';
import { draftConfig } from './draft-config.js';
import { findOwnAddress } from './find-own-address.js';
import { findWorkflows } from './find-workflows.js';
import { leftToDo } from './left-to-do.js';
import { PLACEHOLDER, WORKFLOW_FOLDER } from './read-gate-workflow.js';
import { NOTHING_FOUND, surveyRepository } from './survey-repository.js';

export interface InitFlags {
  model?: string;
  action?: string;
}

const WORKFLOWS = { gate: 'review-swarm.yml', 'follow-up': 'review-swarm-follow-up.yml' };
const CONFIGS = [CONFIG_FILE, CONFIG_FILE.replace(/yaml$/, 'yml')];

/** `review-swarm init`. It overwrites nothing, and adds nothing that is there under another name. */
export async function init({ action, model }: InitFlags, { cwd, env, signal, stdout }: Invocation): Promise<number> {
  const spec = chooseModel(model, env);
  if (action !== undefined && !/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(action)) {
    throw new UserError(
      'Give --action as OWNER/NAME@REF: the repository that holds review-swarm, and a tag or commit of it.',
    );
  }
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
    files.set(theirs?.path ?? `${WORKFLOW_FOLDER}/${name}`, theirs ? null : await draftWorkflow(name, spec, address));
  }
  const config = CONFIGS.find((path) => existsSync(join(workTree, path)));
  const head = config ? null : await clone.git.commit('HEAD');
  const found = head ? await surveyRepository(await openRepository({ clone, env, signal }), head) : NOTHING_FOUND;
  files.set(
    config ?? CONFIG_FILE,
    config ? null : draftConfig(found, loginHost(env) === 'github.com' ? address : null),
  );

  const written = [];
  for (const [path, text] of files) {
    const made = text !== null && (await create(join(workTree, path), text));
    if (made) written.push(path);
    stdout.write(made ? `Wrote ${path}\n` : `Kept  ${path}, which exists\n`);
  }
  const isNew = written.some((path) => path.startsWith(WORKFLOW_FOLDER));
  if (isNew) stdout.write(`\n${describeChoices(spec, address, action === undefined)}\n`);
  const workflows = await findWorkflows(workTree);
  const withPlaceholder = workflows.flatMap(({ path, placeholder }) => (placeholder ? path : []));
  const owners = judgeOwners(await readCodeOwners(workTree), workflows);
  stdout.write(`\n${leftToDo({ spec: isNew ? spec : null, written, withPlaceholder, owners })}`);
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

/** By default the provider whose key is set here, else Anthropic. */
function chooseModel(named: string | undefined, env: Environment): ModelSpec {
  const keyed = KEYED_PROVIDERS.find(({ variable }) => setting(env, variable)) ?? KEYED_PROVIDERS[0];
  const spec = parseModelSpec(named ?? keyed?.name ?? 'none');
  if (spec.provider === 'none' || PROVIDERS.get(spec.provider)?.automatic) return spec;
  throw new UserError(`init sets up ${KEYED_SPEC_FORMS} or none. For another model, edit the workflows afterwards.`);
}

async function draftWorkflow(name: string, spec: ModelSpec, address: string | null): Promise<string> {
  const text = await readFile(packagePath('examples', 'workflows', name), 'utf8');
  return text
    .replace(PLACEHOLDER, address ?? PLACEHOLDER)
    .replace(
      /^( +)with:\r?\n/m,
      (line, indent: string) => `${line}${indent}  model: ${JSON.stringify(modelName(spec))}\n`,
    );
}

function describeChoices(spec: ModelSpec, address: string | null, guessed: boolean): string {
  const model = spec.provider === 'none' ? 'none, so only the probes run' : modelName(spec);
  const source = guessed ? ', where this copy came from (it must be public, or shared with your repository)' : '';
  const action = address
    ? `${address}${source}`
    : 'a placeholder, because this copy does not know its address on GitHub';
  return `Model:  ${model}\nAction: ${action}`;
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
