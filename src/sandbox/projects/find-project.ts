import type { Repository } from '../../git/index.js';
import type { Preparation } from '../prepare/preparation.js';
import { findTestCommands } from '../test-commands.js';

/** How the project at a commit's root is usually installed and tested. */
export interface Project {
  /** Its package manager, such as `pnpm`. */
  name: string;
  prepare: Preparation[];
  /** As a person would type it. Null if the project has no tests that are known how to run. */
  test: string | null;
}

export async function findProject(repo: Repository, commit: string): Promise<Project | null> {
  const [test] = await findTestCommands(repo, commit);
  return test === undefined ? null : { name: test.split(' ', 1).join(''), prepare: [], test };
}
