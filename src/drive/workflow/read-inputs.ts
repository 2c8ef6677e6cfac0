import { constants, existsSync, readdirSync, realpathSync } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { type Source, describeProblem, readStandIn } from '../../config/index.js';
import { findClone } from '../../git/index.js';
import {
  type Environment,
  UserError,
  codeOf,
  messageOf,
  packagePath,
  plural,
  unknownName,
  withCommas,
} from '../../system/index.js';
import type { RunInputs } from '../project/run-store.js';
import type { WorkflowFiles } from '../schema/workflow.js';
import { YamlNode } from '../schema/yaml-node.js';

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
  const file = request.file.replace(/^shipped:([\w-]+)$/, (_, name: string) => shippedWorkflow(name));
  const path = [startDir, cwd].map((dir) => resolve(dir, file)).find(existsSync) ?? resolve(startDir, file);
  const choices = { workflow: request.workflow ?? null, vars: request.vars ?? {}, models: request.models ?? [] };
  const files = await readWorkflowFiles(path, root);
  const real = [files.workflow, files.policy].flatMap((source) =>
    source ? [source.file, realpathSync(source.file)] : [],
  );
  const ownPaths = [...new Set(real.map((each) => relative(realpathSync(root), each)))];
  return { files, choices, startDir, ownPaths, deliver: request.deliver ?? true };
}

function shippedWorkflow(name: string): string {
  const known = readdirSync(packagePath('workflows')).map((file) => file.replace(/\.yaml$/, ''));
  if (!known.includes(name)) throw new UserError(unknownName('shipped workflow', name, known));
  return packagePath('workflows', `${name}.yaml`);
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
  const at = YamlNode.open(workflow, []);
  if (at) refuseTooManySteps(path, at);
  const named = at?.get('policy').value;
  if (typeof named !== 'string') return { workflow, policy: null };
  const policy = named.trim();
  for (const file of isAbsolute(policy) ? [policy] : [join(dirname(path), policy), join(repoRoot, policy)]) {
    if ((await stat(file).catch(() => null))?.isFile()) return { workflow, policy: await read(file, 'policy') };
  }
  return { workflow, policy: null };
}

/** This comes before the checks, since some of them compare every step with every other. */
function refuseTooManySteps(file: string, at: YamlNode): void {
  const workflows = at.get('workflows').items();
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
