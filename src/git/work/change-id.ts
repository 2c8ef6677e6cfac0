import { createHash } from 'node:crypto';
import type { Repository } from '../repository.js';

/**
 * Names what a change does, so that it has the same name on a newer base. Unlike `git patch-id`, white space counts.
 * One line of context tells two places apart, and survives any merge that has no conflict.
 */
export async function changeId({ git }: Repository, base: string, head: string): Promise<string> {
  const { stdout } = await git.run(['diff-tree', '--patch', '--unified=1', '--no-renames', '--full-index', base, head]);
  const lines = stdout.toString('latin1').split('\n');
  // The ids of a binary file are all that the patch says of it.
  const kept = lines.filter((line, i) => !line.startsWith('index ') || lines[i + 1]?.startsWith('Binary files '));
  const text = kept.map((line) => (line.startsWith('@@ ') ? '@@' : line)).join('\n');
  return createHash('sha256').update(text, 'latin1').digest('hex');
}
