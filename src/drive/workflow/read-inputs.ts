import { constants, existsSync, readdirSync, realpathSync } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { type Problem, type Source, describeProblem, readStandIn } from '../../config/index.js';
import { MAX_EXTENDS_DEPTH } from '../../config/parsing.js';
import { findClone } from '../../git/index.js';
import {
  type Environment,
  UserError,
  clip,
  codeOf,
  messageOf,
  packagePath,
  plural,
  unknownName,
  withCommas,
} from '../../system/index.js';
import type { RunInputs } from '../project/run-store.js';
import { type WorkflowFiles, sourcesOf } from '../schema/workflow.js';
import { YamlNode } from '../schema/yaml-node.js';
import { EXTENDS } from './merge-files.js';

/** The most steps that all the workflows of a file may have together. */
export const MAX_STEPS = 2000;

/** A workflow file, and what the caller chooses for it. */
export interface WorkflowRequest {
  /** A path, or `shipped:NAME`. */
  file: string;
  /** Which of the file's workflows. By default, the first. */
  workflow?: string;
  /** Values for `{{NAME}}`. */
  vars?: Record<string, string>;
  /** Each is `SPEC` for every agent, or `AGENT=SPEC`. */
  models?: string[];
  /** With false, a `deliver` step keeps the work on a local ref and pushes nothing. */
  deliver?: boolean;
}

/** The file is looked for from `startDir`, and then from `cwd`. `root` is the top of the repository. */
export async function readInputs(
  request: WorkflowRequest,
  { cwd, startDir, root }: { cwd: string; startDir: string; root: string },
): Promise<RunInputs> {
  const file = request.file.replace(SHIPPED, (_, name: string) => shippedWorkflow(name, (why) => new UserError(why)));
  const path = [startDir, cwd].map((dir) => resolve(dir, file)).find(existsSync) ?? resolve(startDir, file);
  if (shippedNames().includes(file) && !existsSync(path))
    throw new UserError(
      `There is no file ${path}. For the workflow that ships with review-swarm, write shipped:${file}.`,
    );
  const choices = { workflow: request.workflow ?? null, vars: request.vars ?? {}, models: request.models ?? [] };
  const files = await readWorkflowFiles(path, root);
  const real = sourcesOf(files).flatMap((source) => [source.file, realpathSync(source.file)]);
  const ownPaths = [...new Set(real.map((each) => relative(realpathSync(root), each)))];
  return { files, choices, startDir, ownPaths, deliver: request.deliver ?? true };
}

const SHIPPED = /^shipped:([\w-]+)$/;

const shippedNames = (): string[] => readdirSync(packagePath('workflows')).map((file) => basename(file, '.yaml'));

function shippedWorkflow(name: string, refusal: (why: string) => Error): string {
  const known = shippedNames();
  if (!known.includes(name)) throw refusal(unknownName('shipped workflow', name, known));
  return packagePath('workflows', `${name}.yaml`);
}

/** `shipped:NAME` for a file that comes with the product, else null. */
export function shippedName(path: string): string | null {
  return dirname(path) === packagePath('workflows') ? `shipped:${basename(path, '.yaml')}` : null;
}

/** Where a command works that needs no repository. */
export interface WorkingFolder {
  cwd: string;
  startDir: string;
  env: Environment;
  signal: AbortSignal;
}

/** The top of the repository that holds `cwd`, or outside any, `cwd` itself. */
export async function findRoot({ cwd, env, signal }: WorkingFolder): Promise<string> {
  return (await findClone(cwd, env, signal))?.workTree ?? cwd;
}

/** A policy file that is nowhere is left null, for the check to report on the line that names it. */
export async function readWorkflowFiles(path: string, repoRoot: string): Promise<WorkflowFiles> {
  const workflow = await read(path, 'workflow');
  const chain = await readChain(workflow, [], repoRoot);
  refuseTooManySteps(path, chain);
  const extended = chain.slice(1).map(({ source }) => source);
  const holder = chain.find(({ at }) => at?.keys.includes('policy'));
  const named = holder?.at?.get('policy').value;
  const policy = holder && typeof named === 'string' ? await findNamed(named.trim(), holder.source, repoRoot) : null;
  return { workflow, ...(extended.length > 0 && { extended }), policy: policy ? await read(policy, 'policy') : null };
}

interface ChainLink {
  source: Source;
  /** Null if it is not YAML, which the check reports. */
  at: YamlNode | null;
}

/** `source`, after the files that led to it and before those that it extends. */
async function readChain(source: Source, before: readonly ChainLink[], repoRoot: string): Promise<ChainLink[]> {
  const problems: Problem[] = [];
  const at = YamlNode.open(source, problems);
  const chain = [...before, { source, at }];
  const named = at && EXTENDS.read(at.get('extends'));
  if (!at || !named) return chain;

  const refusal = (why: string): Error => {
    at.get('extends').report(why);
    return new UserError(problems.map(describeProblem).join('\n'));
  };
  const shipped = SHIPPED.exec(named)?.[1];
  const path = shipped ? shippedWorkflow(shipped, refusal) : await findNamed(named, source, repoRoot);
  if (path === null) {
    throw refusal(
      `There is no file "${clip(named, 100)}" beside this one or from the repository's root. Give the path of a workflow file, or shipped:NAME.`,
    );
  }
  const files = chain.map((link) => link.source.file);
  const repeated = files.findIndex((file) => realpathSync(file) === realpathSync(path));
  if (repeated >= 0) {
    const circle = [...files.slice(repeated), path].map((file) => relative(repoRoot, file)).join(' → ');
    throw refusal(`The files extend each other in a circle: ${circle}. Remove one "extends".`);
  }
  if (chain.length > MAX_EXTENDS_DEPTH)
    throw refusal(`The files extend each other more than ${MAX_EXTENDS_DEPTH} deep. Join some of them.`);
  return readChain(await read(path, 'workflow'), chain, repoRoot);
}

/** The file that `holder` names: beside it, else from the repository's root. */
async function findNamed(path: string, holder: Source, repoRoot: string): Promise<string | null> {
  for (const file of isAbsolute(path) ? [path] : [join(dirname(holder.file), path), join(repoRoot, path)]) {
    if ((await stat(file).catch(() => null))?.isFile()) return file;
  }
  return null;
}

/** This comes before the checks, since some of them compare every step with every other. */
function refuseTooManySteps(file: string, chain: readonly ChainLink[]): void {
  const workflows = chain.flatMap(({ at }) => at?.get('workflows').items() ?? []);
  const steps = workflows.reduce((sum, workflow) => sum + workflow.get('steps').items().length, 0);
  if (steps <= MAX_STEPS) return;
  throw new UserError(
    `${file}: It has ${plural(steps, 'step')}, and the limit is ${withCommas(MAX_STEPS)}. Split the file, or join commands in a script.`,
  );
}

async function read(file: string, kind: string): Promise<Source> {
  const cause = await access(file, constants.R_OK).then(
    async () => ((await stat(file)).isDirectory() ? 'it is a folder' : null),
    (error: unknown) => (codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error)),
  );
  if (cause) throw new UserError(`Cannot read the ${kind} ${file}: ${cause}. Give the path of a YAML file.`);
  const { value, problems } = await readStandIn(file);
  if (value === null) throw new UserError(problems.map(describeProblem).join('\n'));
  return value;
}
