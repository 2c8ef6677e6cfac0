import { join } from '../../system/repo-paths.js';
import type { Resolution } from './import.js';
import type { ProjectFiles } from './project.js';

/**
 * Finds a file that is named by its path. It may also be reached through a search path or another working folder,
 * so it is missing for certain only when no file's path ends that way.
 */
export function findIncluded(name: string, folders: readonly string[], project: ProjectFiles): Resolution {
  const tried = folders.map((folder) => join(folder, name));
  const files = tried.filter((path) => project.has(path)).slice(0, 1);
  const tail = join(name).replace(/^(\.\.\/)+/, '');
  return { files, tried, certain: files.length > 0 || project.endingIn(tail).length === 0 };
}
