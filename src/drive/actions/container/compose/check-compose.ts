import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type IsolationChoice, StepFailure, chooseIsolation, removeFolder } from '../../../../sandbox/index.js';
import type { CheckContext, Policy } from '../../action.js';
import { inspectEngine } from '../find-image.js';
import { composeLimits } from './compose-limits.js';
import { lacksCompose } from './engine-api.js';
import { judgeCompose } from './judge-compose.js';
import { findCompose, resolveCompose } from './resolve-compose.js';

interface Context extends CheckContext {
  policy: Policy;
  isolation: IsolationChoice;
  /** Whether something runs first that could write the file, or one that it reads. */
  mayBeWritten: boolean;
}

interface Declared {
  compose: string;
  env: Record<string, string>;
}

/** What is wrong with a Compose file as the work tree has it, and what this machine lacks to run it. */
export async function checkCompose(declared: Declared, context: Context): Promise<string[]> {
  const limits = composeLimits(context.policy);
  // That the policy has no entry for it is reported already.
  if (limits === null) return [];
  const problems: string[] = [];
  const note = (isSure: boolean) => (error: unknown) => {
    if (!(error instanceof StepFailure)) throw error;
    if (isSure) problems.push(error.message);
    return null;
  };
  const root = resolve(context.root);
  const program = await findCompose(context.env, context.signal).catch(note(true));
  const resolved = program && (await readInSandbox(program, declared, context).catch(note(!context.mayBeWritten)));
  const judged = resolved ? judgeCompose(resolved, { root, allowed: limits.allowed }) : { problems: [] };
  if ('problems' in judged) problems.push(...judged.problems.map((problem) => `${declared.compose}: ${problem}`));
  const images = 'project' in judged ? Object.values(judged.project.services).map(({ image }) => image) : [];
  const lacking = await inspectEngine({ ...limits, images, lacks: lacksCompose }, context);
  return [...problems, ...lacking.map(({ message }) => message)];
}

async function readInSandbox(program: string, declared: Declared, context: Context): Promise<unknown> {
  const { env, signal } = context;
  const root = resolve(context.root);
  const path = join(root, declared.compose);
  if (!existsSync(path))
    throw new StepFailure(`There is no file ${declared.compose}. Write its path from the repository's root.`);
  const isolation = await chooseIsolation(context.isolation === 'none' ? 'none' : 'auto', env, signal);
  const dir = await mkdtemp(join(env.TMPDIR || tmpdir(), 'review-swarm-'));
  try {
    const shell = await isolation.shell({ workspace: dir, buildDir: dir, scratchDir: dir, readable: [], env: {} });
    const file = { program, path, root, variables: declared.env };
    return await resolveCompose(file, { shell, isIsolated: isolation.kind !== 'none', signal });
  } finally {
    await removeFolder(dir, env);
  }
}
