// Reads the `packages` of an npm lock file, of version 2 or 3.
import { posix } from 'node:path';
import { type Json, objectOf } from '../../../system/index.js';

/** By folder: `''` for the project, `packages/a` for a workspace, `node_modules/b` for what is installed. */
export type LockedPackages = Record<string, Json>;

const SECTIONS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
const INSTALLED = /^(?:.*\/)?node_modules\//;

/** One line of a manifest that asks for a package. */
export interface Request {
  /** The folder of the package that asks. */
  from: string;
  /** That package, for a person. */
  by: string;
  section: string;
  range: string;
  /** Whether the manifest is the repository's, and not a third party's. */
  isOwn: boolean;
}

/** One place in the tree where a package is installed. */
export interface Copy {
  path: string;
  version: string;
  requests: Request[];
  /** Why no range decides its version, or null. */
  heldBecause: string | null;
}

export const isInstalled = (path: string): boolean => INSTALLED.test(path);

/** The name by which it is required. */
export const installedName = (path: string): string => path.replace(INSTALLED, '');

export function copiesOf(packages: LockedPackages, name: string): Copy[] {
  return Object.entries(packages)
    .filter(([path, entry]) => isInstalled(path) && !entry.link && (entry.name ?? installedName(path)) === name)
    .map(([path, entry]) => ({
      path,
      version: String(entry.version),
      requests: requestsFor(packages, path),
      heldBecause: whyHeld(packages, path, name),
    }));
}

function whyHeld(packages: LockedPackages, path: string, name: string): string | null {
  if (installedName(path) !== name) return `It is installed under another name, ${installedName(path)}.`;
  const isSealed = Object.keys(packages).some(
    (other) => packages[other]?.hasShrinkwrap && path.startsWith(`${other}/`),
  );
  return packages[path]?.inBundle || isSealed ? `Another package ships it, in ${path}. Update that package.` : null;
}

function requestsFor(packages: LockedPackages, path: string): Request[] {
  const name = installedName(path);
  return Object.entries(packages).flatMap(([from, entry]) =>
    SECTIONS.flatMap((section) => {
      const range = objectOf(entry[section])[name];
      if (typeof range !== 'string' || resolve(packages, from, name) !== path) return [];
      const isOwn = !isInstalled(from);
      const by = isOwn ? posix.join(from, 'package.json') : `${installedName(from)}@${String(entry.version)}`;
      return { from, by, section, range, isOwn };
    }),
  );
}

/** As Node finds a package: in the nearest `node_modules` above. */
function resolve(packages: LockedPackages, from: string, name: string): string | null {
  const parts = from.split('/').filter(Boolean);
  for (let depth = parts.length; depth >= 0; depth--) {
    const path = [...parts.slice(0, depth), 'node_modules', name].join('/');
    if (Object.hasOwn(packages, path)) return path;
  }
  return null;
}

/** Each installed package as `name@version`. */
export function installedVersions(packages: LockedPackages): Set<string> {
  const installed = Object.entries(packages).filter(([path, { link }]) => isInstalled(path) && !link);
  return new Set(installed.map(([path, { version }]) => `${installedName(path)}@${String(version)}`));
}
