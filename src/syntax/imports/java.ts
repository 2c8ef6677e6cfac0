import type { Node } from 'web-tree-sitter';
import { groupBy } from '../../system/group-by.js';
import { folderOf, foldersUp, nameOf, prefixesOf, stemOf } from '../../system/repo-paths.js';
import { partsOf, spanOf } from '../nodes.js';
import { anyOf } from './any-of.js';
import type { Import, ImportRules, ImportRequest, Resolution } from './import.js';
import type { ProjectFiles } from './project.js';

const CLASS = /\.(java|kt|scala|groovy)$/;
const SOURCE_ROOT = /(^|\/)(src|java[\w-]*|kotlin|scala|groovy|main|tests?|sources?)\/$|^$/;

export const javaImports: ImportRules = {
  read,
  resolve,
  mentions(paths) {
    const classes = paths.filter((path) => CLASS.test(path));
    return [
      ...anyOf(classes.map(stemOf)).map((name) => `import .*\\.${name} *[.;]`),
      ...anyOf(classes.map((path) => nameOf(folderOf(path)))).map((name) => `import (.*\\.)?${name}\\.\\*`),
    ];
  },
  suppliers: /(^|\/)pom\.xml$|\.(gradle(\.kts)?|versions\.toml|proto|avsc|jar)$/,
  cycles: {
    line: /\bimport\b/,
    harm: 'These packages can no longer be built or used apart, and static fields may be read before they are set.',
    isHarmless: (from, to) => folderOf(from) === folderOf(to),
  },
};

function read(root: Node): Import[] {
  const nameIn = (node: Node): string => partsOf(node).find(({ type }) => type.endsWith('identifier'))?.text ?? '';
  const ofType = (wanted: string): Node[] => root.namedChildren.filter(({ type }) => type === wanted);
  const scope = ofType('package_declaration').flatMap((node) => nameIn(node).split('.'));
  return ofType('import_declaration').map((node) => {
    const form = partsOf(node).some(({ type }) => type === 'asterisk') ? 'wildcard' : undefined;
    const specifier = nameIn(node);
    // Which classes of a package are used is not known, so importing all of them closes no cycle.
    const isPackage = form && !/(^|\.)[A-Z]/.test(specifier);
    return { specifier, ...spanOf(node), runs: isPackage ? 'later' : 'load', scope, form };
  });
}

function resolve({ specifier, scope = [], form }: ImportRequest, from: string, project: ProjectFiles): Resolution {
  const parts = specifier.split('.');
  const packages = prefixesOf(parts, '.');
  const ownRoot = `${folderOf(from)}/`.slice(0, -scope.join('/').length - (scope.length > 0 ? 1 : 0) || undefined);
  const filesOf = (name: string): string[] =>
    (project.derive(foldersByName).get(nameOf(name)) ?? [])
      .filter((folder) => {
        const root = folder.slice(0, -name.length);
        return `/${folder}`.endsWith(`/${name}`) && (root === ownRoot || SOURCE_ROOT.test(root));
      })
      .flatMap((folder) => project.filesIn(folder).filter((path) => CLASS.test(path)));
  const whole = form === 'wildcard' ? filesOf(parts.join('/')) : [];
  if (whole.length > 0) return { files: whole, certain: true, packages };

  let certain = true;
  // What follows a class is a nested class or a static member.
  for (const path of prefixesOf(parts, '/').slice(1).toReversed()) {
    const siblings = filesOf(folderOf(path));
    const found = siblings.filter((file) => stemOf(file) === nameOf(path));
    const [nearest] = foldersUp(from).flatMap((up) => found.filter((file) => up === '' || file.startsWith(`${up}/`)));
    if (nearest !== undefined) return { files: [nearest], certain: true, packages };
    // In the other languages a class need not be in a file of its name.
    if (siblings.some((file) => !file.endsWith('.java'))) certain = false;
  }
  return { files: [], certain, packages };
}

function foldersByName(project: ProjectFiles): Map<string, string[]> {
  return groupBy(new Set(project.matching(CLASS).map(folderOf)), nameOf);
}
