import { folderOf, join, objectOf } from '../../system/index.js';
import type { ProjectFiles } from '../imports/project.js';
import { jsonOf, linked, matchPattern } from './manifests.js';

/** Where `paths` and `baseUrl` say to look. An editor's config may only refer to the configs that hold them. */
export function configuredPlaces(specifier: string, from: string, project: ProjectFiles): string[] {
  const [nearest] = project.above(from, 'tsconfig.json', 'jsconfig.json', 'tsconfig.base.json');
  if (nearest === undefined) return [];
  const siblings = linked(nearest, project, ['references']).filter((path) => folderOf(path) === folderOf(nearest));
  return [nearest, ...siblings].flatMap((config) => {
    const place = (folder: string, path: string): string =>
      path.startsWith('${configDir}') ? join(folderOf(config), path.slice(12)) : join(folder, path);
    const [baseUrl, paths] = [optionOf('baseUrl', config, project), optionOf('paths', config, project)];
    const base = typeof baseUrl?.value === 'string' ? place(baseUrl.folder, baseUrl.value) : null;
    const mapped = matchPattern(objectOf(paths?.value), specifier).map((to) => place(base ?? paths?.folder ?? '', to));
    return base === null ? mapped : [...mapped, join(base, specifier)];
  });
}

/** Each key of `paths`, with a file from which it can be used. */
export function configAliases(project: ProjectFiles): { specifier: string; from: string }[] {
  return [...project.manifests.keys()].flatMap((from) =>
    Object.keys(objectOf(optionOf('paths', from, project)?.value)).map((specifier) => ({ specifier, from })),
  );
}

/** An option, and the folder of the config that sets it. */
function optionOf(
  name: string,
  config: string,
  project: ProjectFiles,
  seen = new Set<string>(),
): { value: unknown; folder: string } | undefined {
  if (seen.has(config)) return undefined;
  seen.add(config);
  const value = objectOf(jsonOf(config, project).compilerOptions)[name];
  if (value !== undefined) return { value, folder: folderOf(config) };
  const parents = linked(config, project, ['extends']).toReversed();
  return parents.map((parent) => optionOf(name, parent, project, seen)).find(Boolean);
}
