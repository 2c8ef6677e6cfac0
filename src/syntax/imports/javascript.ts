import { folderOf, nameOf, stemOf } from '../../system/repo-paths.js';
import { anyOf } from './any-of.js';
import type { ImportRules } from './import.js';
import { manifestsOf } from './javascript/manifests.js';
import { packageAliases } from './javascript/packages.js';
import { readImports } from './javascript/read-imports.js';
import { resolveImport } from './javascript/resolve-import.js';
import { configAliases } from './javascript/tsconfig.js';
import type { ProjectFiles } from './project.js';

const QUOTE = '["\'`]';

/** Also TypeScript and TSX. */
export const javascriptImports: ImportRules = {
  read: readImports,
  resolve: resolveImport,
  manifests: manifestsOf,
  mentions(paths, project) {
    const entries = paths.filter((path) => ['index', 'package'].includes(stemOf(path)));
    const names = [...paths.map(stemOf), ...entries.map((path) => nameOf(folderOf(path)))];
    return [
      ...anyOf(names).map((name) => `${QUOTE}([^"'\`]*[/#@~])?${name}([.?][^"'\`/ ]*)?/?${QUOTE}`),
      ...anyOf(aliasesOf(new Set(paths), project)).map((alias) => `${QUOTE}([^"'\`]*/)?${alias}/?${QUOTE}`),
      ...(paths.some((path) => isEntry(path, project)) ? [`(from|import|require)[ (]*${QUOTE}[./]+${QUOTE}`] : []),
    ];
  },
  specifierIn: (match) => /^[\w (]*["'`]([^"'`]+)["'`]$/.exec(match)?.[1],
  cycles: {
    line: /\b(import|require|from)\b|^[\s\w$,]+(\/\/.*)?$|^\s*["'][^"']*["'],?$/,
    harm: 'Whichever of these files loads first, one of them runs before what it imports is defined.',
  },
};

/** Names for these files that do not hold the file's own name. */
function aliasesOf(paths: ReadonlySet<string>, project: ProjectFiles): string[] {
  const named = [...packageAliases(project), ...configAliases(project)]
    .filter(({ specifier, from }) => resolveImport({ specifier }, from, project).files.some((file) => paths.has(file)))
    .map(({ specifier }) => specifier);
  const packages = [...paths].filter((path) => isEntry(path, project)).flatMap((path) => packageFolder(path, project));
  return [...named, ...packages.map(nameOf)];
}

/** Whether importing a folder gives this file. */
function isEntry(path: string, project: ProjectFiles): boolean {
  const mains = project
    .above(path, 'package.json')
    .flatMap((from) => resolveImport({ specifier: '.' }, from, project).files);
  return stemOf(path) === 'index' || mains.includes(path);
}

function packageFolder(path: string, project: ProjectFiles): string[] {
  return project.above(path, 'package.json').slice(0, 1).map(folderOf);
}
