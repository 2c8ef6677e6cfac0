import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { callCli } from '../../support/in-process.js';
import { createRepo } from '../../support/repo.js';
import { projectRoot } from '../../support/run-bundle.js';

export const EXAMPLE = 'examples/kernel-project';

/** A repository that has the example where ours has it. */
export function exampleRepo() {
  const repo = createRepo();
  const filter = (path) => !path.endsWith('/kernel/target');
  cpSync(join(projectRoot, EXAMPLE), join(repo.dir, EXAMPLE), { recursive: true, filter });
  repo.commit('Add the example');
  return repo;
}

export async function driveJson(repo, args, env) {
  const result = await callCli(['drive', ...args, '--format', 'json'], { cwd: repo.dir, env });
  return { ...result, report: result.stdout ? JSON.parse(result.stdout) : null };
}
