import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findVerifyCommands } from '../../drive/steps/find-verify-commands.js';
import { hasGeneratedHeader } from '../../git/file-kinds.js';
import { findClone } from '../../git/find-clone.js';
import { type Repository, openRepository } from '../../git/open-repository.js';
import { readFiles, readTree } from '../../git/read-tree.js';
import { searchTree } from '../../git/search-tree.js';
import { type ModelSpec, modelName, parseModelSpec } from '../../models/model-spec.js';
import { setting } from '../../models/providers/provider.js';
import { PROVIDERS } from '../../models/providers/providers.js';
import type { Environment } from '../../system/environment.js';
import { UserError, codeOf, messageOf } from '../../system/errors.js';
import { packagePath } from '../../system/package-path.js';
import type { Invocation } from '../invocation.js';
import { type Survey, draftConfig } from './draft-config.js';

export interface InitFlags {
  model?: string;
  action?: string;
}

const WORKFLOWS = ['review-swarm.yml', 'review-swarm-follow-up.yml'];
const CONFIG = '.review-swarm/config.yaml';
/** As the shipped workflows have it. */
const PLACEHOLDER = 'OWNER/review-swarm@main';

/** `review-swarm init`. It overwrites nothing. */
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
  const head = await clone.git.commit('HEAD');
  const found =
    head === null
      ? { paths: [], generated: [], testCommands: [] }
      : await survey(await openRepository({ clone, env, signal }), head);

  const files = new Map<string, string>();
  for (const name of WORKFLOWS) {
    const text = await readFile(packagePath('examples', 'workflows', name), 'utf8');
    const named = text.replace(
      /^( +)with:\n/m,
      (line, indent: string) => `${line}${indent}  model: ${JSON.stringify(modelName(spec))}\n`,
    );
    files.set(`.github/workflows/${name}`, named.replace(PLACEHOLDER, action ?? PLACEHOLDER));
  }
  // Both spellings at once would be an error.
  if (!found.paths.includes(CONFIG.replace('.yaml', '.yml'))) files.set(CONFIG, draftConfig(found));
  for (const [path, text] of files) {
    const made = await create(join(clone.workTree, path), text);
    stdout.write(made ? `Wrote ${path}\n` : `Kept  ${path}, which exists\n`);
  }
  stdout.write(
    `\nLeft to do:\n${leftToDo(spec, action)
      .map((step, i) => `${i + 1}. ${step}\n`)
      .join('')}`,
  );
  return 0;
}

/** By default the provider whose key is set here, else Anthropic. */
function chooseModel(named: string | undefined, env: Environment): ModelSpec {
  const keyed = [...PROVIDERS].find(([, { automatic, needs }]) => automatic && needs && setting(env, needs));
  const spec = parseModelSpec(named ?? keyed?.[0] ?? 'anthropic');
  if (spec.provider === 'none' || PROVIDERS.get(spec.provider)?.automatic) return spec;
  throw new UserError(
    'init sets up anthropic[:MODEL], openai[:MODEL] or none. For another model, edit the workflows afterwards.',
  );
}

async function survey(repo: Repository, head: string): Promise<Survey> {
  const [tree, { matches }, testCommands] = await Promise.all([
    readTree(repo, head),
    searchTree(repo, head, { patterns: ['@generated', 'do not edit', 'do not modify'], fixed: true, ignoreCase: true }),
    findVerifyCommands(repo, head),
  ]);
  const files = await readFiles(
    repo,
    head,
    [...new Set(matches.filter(({ line }) => line <= 5).map(({ path }) => path))].slice(0, 200),
  );
  const generated = [...files]
    .filter(([, lines]) => typeof lines !== 'string' && hasGeneratedHeader(lines))
    .map(([path]) => path);
  return { paths: [...tree.keys()], generated, testCommands };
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

function leftToDo(spec: ModelSpec, action: string | undefined): string[] {
  const key = PROVIDERS.get(spec.provider)?.needs;
  return [
    action === undefined && `In both workflows, replace ${PLACEHOLDER} with where you get review-swarm from.`,
    key !== undefined && `Add the secret for ${modelName(spec)}: gh secret set ${key}`,
    'Commit these files to the default branch.',
    'In its ruleset, require the status "review-swarm" from GitHub Actions, and an owner\'s review of .github/workflows/.',
    'See how the probes would have treated your past work: review-swarm replay',
  ].filter((step) => step !== false);
}
