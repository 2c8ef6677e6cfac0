import type { Repository } from '../../git/index.js';
import type { Preparation } from '../prepare/preparation.js';
import { onlyChecks } from '../tests/subset-command.js';
import { findProjects } from './find-project.js';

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
  /** Of several `verify` commands, those after the first that may be tests. Each runs only if all before it pass. */
  later: string[];
}

/** What proving installs and runs at a commit: what the config says, else what is usual for its project. */
export async function chooseProveCommands(
  repo: Repository,
  commit: string,
  { prove, verify }: Settings,
): Promise<ProveCommands> {
  const projects = await findProjects(repo, commit, prove.prepare);
  // `init` writes a project's whole command into `verify`, and that may run linters too.
  const verifying = verify.map((command) => projects.find(({ check }) => check === command)?.test ?? command);
  const given = prove.test ?? (verify.length > 0 ? allOf(verifying) : null);
  // The config's command may test any of them.
  const used = projects.filter(({ test }, i) => i === 0 || (given !== null && test !== null));
  return {
    preparations: prove.prepare ?? used.flatMap(({ prepare }) => prepare),
    installs:
      prove.prepare?.flatMap(({ work }) => ('command' in work ? work.command : [])) ??
      used.flatMap(({ install }) => install ?? []),
    test: given ?? projects[0]?.test ?? null,
    later: prove.test === null ? verifying.slice(1).filter((command) => !onlyChecks(command)) : [],
  };
}

function allOf(commands: readonly string[]): string {
  const grouped = (command: string): string => (/^[\w ./:=-]*$/.test(command) ? command : `(\n${command}\n)`);
  return commands.length === 1 ? commands.join('') : commands.map(grouped).join(' && ');
}
