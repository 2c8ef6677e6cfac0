import type { Repository } from '../../git/index.js';
import type { Preparation } from '../prepare/preparation.js';
import { findProject } from './find-project.js';

/** The part of the config that says how a change is run. */
interface Settings {
  prove: { test: string | null; prepare: Preparation[] | null };
  verify: readonly string[];
}

export interface ProveCommands {
  preparations: Preparation[];
  /** The gist of `preparations`, to show. */
  installs: string[];
  test: string | null;
}

/** What proving installs and runs at a commit: what the config says, else what is usual for its project. */
export async function chooseProveCommands(
  repo: Repository,
  commit: string,
  { prove, verify }: Settings,
): Promise<ProveCommands> {
  const project = await findProject(repo, commit, prove.prepare);
  const own = prove.prepare?.flatMap(({ work }) => ('command' in work ? work.command : []));
  return {
    preparations: prove.prepare ?? project?.prepare ?? [],
    installs: own ?? (project?.install ? [project.install] : []),
    test: prove.test ?? (verify.length > 0 ? allOf(verify) : (project?.test ?? null)),
  };
}

function allOf(commands: readonly string[]): string {
  const grouped = (command: string): string => (/^[\w ./:=-]*$/.test(command) ? command : `(\n${command}\n)`);
  return commands.length === 1 ? commands.join('') : commands.map(grouped).join(' && ');
}
