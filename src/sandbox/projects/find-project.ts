import { type Repository, readFiles, readTree } from '../../git/index.js';
import type { Preparation } from '../prepare/preparation.js';
import { cargo } from './cargo.js';
import { go } from './go.js';
import { make } from './make.js';
import { maven } from './maven.js';
import { node } from './node/node.js';
import type { Ecosystem, Project, ProjectFiles } from './project.js';
import { python } from './python/python.js';

const ECOSYSTEMS: readonly Ecosystem[] = [node, cargo, go, python, maven, make];

/** The project at the commit's root that has the most tests. */
export async function findProject(
  repo: Repository,
  commit: string,
  own: readonly Preparation[] | null = null,
): Promise<Project | null> {
  return (await findProjects(repo, commit, own))[0] ?? null;
}

/**
 * Every project at the commit's root, the one with the most tests first. `own` are preparations that run in place of
 * the usual ones. Unless they name a project's package manager, it may be missing, so the test commands do without it.
 */
export async function findProjects(
  repo: Repository,
  commit: string,
  own: readonly Preparation[] | null = null,
): Promise<Project[]> {
  const tree = await readTree(repo, commit);
  const paths = [...tree.keys()];
  const wanted = ECOSYSTEMS.flatMap((ecosystem) => ecosystem.reads(paths));
  const texts = await readFiles(repo, commit, wanted);
  const files: ProjectFiles = {
    paths,
    has: (path) => tree.has(path),
    text(path) {
      const lines = texts.get(path);
      return typeof lines === 'object' ? lines.join('\n') : '';
    },
  };
  const named = own?.flatMap(({ work }) => ('command' in work ? work.command.split(/\W+/) : []));
  const found = ECOSYSTEMS.flatMap((ecosystem) => {
    const usual = ecosystem.find(files, false);
    const project = usual && named && !named.includes(usual.name) ? ecosystem.find(files, true) : usual;
    if (project === null) return [];
    return { project, weight: project.test === null ? -1 : paths.filter((path) => ecosystem.tests.test(path)).length };
  });
  return found.sort((a, b) => b.weight - a.weight).map(({ project }) => project);
}
