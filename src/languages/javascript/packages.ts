import { type Json, folderOf, join, objectOf } from '../../system/index.js';
import type { ProjectFiles } from '../imports/project.js';
import { jsonOf, manifestsNamed, matchPattern, stringsOf } from './manifests.js';

const DEPENDENCIES = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

/** The version of a package that the manifests above a file ask for. */
export function versionOf(name: string, from: string, project: ProjectFiles): string | undefined {
  const manifests = project.above(from, 'package.json').map((path) => jsonOf(path, project));
  return manifests.flatMap((json) => DEPENDENCIES.flatMap((key) => stringsOf(objectOf(json[key])[name])))[0];
}

export function isLocalVersion(version: string): boolean {
  return /^(workspace|link|file|portal):|^\*$/.test(version);
}

/** The manifest of the package in this repository that a name stands for. */
export function findPackage(name: string, from: string, project: ProjectFiles): string | undefined {
  const named = manifestsNamed(name, project);
  const own = project.above(from, 'package.json').find((path) => named.includes(path));
  if (own !== undefined || named.length === 0) return own;
  const version = versionOf(name, from, project);
  const isWorkspace =
    project.above(from, 'pnpm-workspace.yaml', 'lerna.json').length > 0 ||
    project.above(from, 'package.json').some((path) => jsonOf(path, project).workspaces);
  // Outside a workspace, a version number means the registry's copy.
  if (version !== undefined && !isLocalVersion(version) && !isWorkspace) return undefined;
  const real = named.filter((path) => version?.startsWith('file:') || !/fixture|__tests__/i.test(path));
  return real.sort((a, b) => a.split('/').length - b.split('/').length)[0];
}

/** Where a package says that `subpath` (`.` or `./x`) is. */
export function exportedPlaces(manifest: string, subpath: string, project: ProjectFiles): string[] {
  const json = jsonOf(manifest, project);
  const own = subpath === '.' ? [...mainsOf(json), '.'] : [subpath];
  const places = json.exports ? matchPattern(exportsOf(json), subpath) : own;
  return places.map((place) => join(folderOf(manifest), place));
}

export function mainsOf(json: Json): string[] {
  return stringsOf([json.source, json.main, json.module, json.types]);
}

/** Each name that a manifest gives, with a file from which it can be used. */
export function packageAliases(project: ProjectFiles): { specifier: string; from: string }[] {
  return project.endingIn('package.json').flatMap((from) => {
    const json = jsonOf(from, project);
    const exported = stringsOf(json.name).flatMap((name) => Object.keys(exportsOf(json)).map((key) => join(name, key)));
    return [...exported, ...Object.keys(objectOf(json.imports))].map((specifier) => ({ specifier, from }));
  });
}

function exportsOf({ exports }: Json): Json {
  return Object.keys(objectOf(exports))[0]?.startsWith('.') ? objectOf(exports) : { '.': exports };
}
