import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { readFile } from '../../git/read-tree.js';
import { resolveInside } from '../../sandbox/paths.js';
import { NEEDS_HUMAN } from '../guard/scope.js';
import type { StepAttempt } from './step-kind.js';

const MOST_BYTES = 100_000;

/** The question that an attempt has written, or null. */
export async function readQuestion(
  attempt: StepAttempt,
  work: string,
  touched: readonly string[],
): Promise<string | null> {
  const { run, step } = attempt;
  if (!touched.includes(NEEDS_HUMAN) && step.type !== 'agent') return null;
  const lines = await readFile(run.project.repo, work, NEEDS_HUMAN);
  const committed = lines === 'absent' ? null : typeof lines === 'string' ? '' : lines.join('\n').trim();
  if (touched.includes(NEEDS_HUMAN)) return committed;
  // No commit holds the question of an agent that is read-only, or whose repository ignores the file.
  return step.type === 'agent' && committed === null ? readFromWorkspace(attempt) : null;
}

async function readFromWorkspace({ sandbox }: StepAttempt): Promise<string | null> {
  const file = await resolveInside(sandbox.workspace, NEEDS_HUMAN)
    .then((path) => open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK))
    .catch(() => null);
  if (file === null) return null;
  try {
    if (!(await file.stat()).isFile()) return '';
    const { buffer, bytesRead } = await file.read(Buffer.alloc(MOST_BYTES));
    return buffer.toString('utf8', 0, bytesRead).trim();
  } finally {
    await file.close();
  }
}
