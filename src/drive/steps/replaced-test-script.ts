import * as z from 'zod/mini';
import type { Repository } from '../../git/open-repository.js';
import { readFile } from '../../git/read-tree.js';

const manifest = z.object({ scripts: z.object({ test: z.string() }) });

/** If the work changes what `npm test` runs, the command that runs what it ran at the base. */
export async function replacedTestScript(
  repo: Repository,
  path: string,
  base: string,
  work: string,
): Promise<string[]> {
  const [before, after] = await Promise.all([testScript(repo, base, path), testScript(repo, work, path)]);
  // npm's own placeholder always fails.
  if (before === null || before === after || before.startsWith('echo "Error')) return [];
  return [`export PATH="$PWD/node_modules/.bin:$PATH"; ${before}`];
}

async function testScript(repo: Repository, commit: string, path: string): Promise<string | null> {
  const lines = await readFile(repo, commit, path);
  try {
    return typeof lines === 'string' ? null : manifest.parse(JSON.parse(lines.join('\n'))).scripts.test;
  } catch {
    return null;
  }
}
