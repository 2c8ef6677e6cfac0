import type { Node } from 'web-tree-sitter';
import { folderOf, join } from '../../system/repo-paths.js';
import { fieldText, spanOf } from '../nodes.js';
import { anyOf } from './any-of.js';
import type { Import, ImportRules, ImportRequest, Resolution } from './import.js';
import type { ProjectFiles } from './project.js';

interface GoModule {
  name: string;
  folder: string;
}

export const goImports: ImportRules = {
  read,
  resolve,
  manifests: (project) => project.endingIn('go.mod'),
  mentions(paths, project) {
    const names = paths.filter(isImportable).flatMap((path) => {
      const module = moduleOf(path, project);
      return module ? join(module.name, folderOf(path).slice(module.folder.length)) : [];
    });
    return anyOf(names).map((name) => `["\`]${name}["\`]`);
  },
  cycles: {
    line: /^\s*(import\b|([\w.]+\s+)?["`]\S+["`]\s*(\/[/*].*)?$)/,
    harm: 'Go does not compile packages that import each other.',
  },
};

function read(root: Node): Import[] {
  const header = root.namedChildren.filter(({ type }) => type === 'comment' || type === 'package_clause');
  // A generator that lies in a package's folder is no part of the package.
  const isApart = header.some(({ text }) => /^(\/\/ ?(go:|\+)build (ignore|tools)\b|package\s+main$)/.test(text));
  return root.descendantsOfType('import_spec').map((node) => ({
    specifier: fieldText(node, 'path')?.slice(1, -1) ?? '',
    ...spanOf(node),
    runs: isApart ? 'later' : 'load',
  }));
}

function resolve({ specifier }: ImportRequest, from: string, project: ProjectFiles): Resolution {
  const holds = (name: string): boolean => `${specifier}/`.startsWith(`${name}/`);
  const own = moduleOf(from, project);
  const [module] = project
    .derive(modulesOf)
    .filter(({ name }) => holds(name))
    .sort((a, b) => b.name.length - a.name.length || Number(b === own) - Number(a === own));
  const packages = [specifier];
  if (!module) return { files: [], certain: false, packages };
  const folder = join(module.folder, specifier.slice(module.name.length));
  const manifest = own ? project.text(join(own.folder, 'go.mod')) : '';
  const required = [...manifest.matchAll(/(?<!\S)(\S+) v\d/g)].map(([, name = '']) => name).filter(holds);
  const replaced = [...manifest.matchAll(/(?<!\S)(\S+)(?: v\S+)? => \./g)].some(([, name]) => name === module.name);
  // Another module is used at its published version, unless it is replaced or in the workspace.
  const isLocal = module === own || replaced || required.length === 0 || project.above(from, 'go.work').length > 0;
  const certain = isLocal && required.every((name) => name.length <= module.name.length);
  return { files: project.filesIn(folder).filter(isImportable), certain, tried: [folder], packages };
}

function isImportable(path: string): boolean {
  return path.endsWith('.go') && !path.endsWith('_test.go');
}

function moduleOf(path: string, project: ProjectFiles): GoModule | undefined {
  const [manifest] = project.above(path, 'go.mod');
  return project.derive(modulesOf).find(({ folder }) => join(folder, 'go.mod') === manifest);
}

function modulesOf({ manifests }: ProjectFiles): GoModule[] {
  return [...manifests].flatMap(([path, text]) => {
    const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
    return name === undefined ? [] : { name, folder: folderOf(path) };
  });
}
