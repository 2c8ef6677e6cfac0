import type { Node } from 'web-tree-sitter';
import { folderOf, join } from '../system/index.js';
import { goBehaviour } from './go-behaviour.js';
import { goExports } from './go-exports.js';
import type { Import, ImportRequest, ImportRules, Resolution } from './imports/import-rules.js';
import type { ProjectFiles } from './imports/project.js';
import { anyOf } from './imports/search.js';
import type { HandlerNodes, Language, TestNodes, TestSyntax } from './language.js';
import { all, bareElse, ifOrElseIf, logicalRun } from './syntax/branch-readers.js';
import {
  callbackName,
  fieldText,
  isEmptyBlock,
  ownName,
  partsOf,
  spanOf,
  tableWithout,
  unconditional,
} from './syntax/nodes.js';

const SKIP_CALL = /^\w+(\.T\(\))?\.Skip(f|Now)?\(/;

const goTests: TestSyntax = {
  declaration: /^func (\(.*\) )?Test/,
  readers: { function_declaration: readTest, method_declaration: readTest, func_literal: readSubtest },
};

function readTest(node: Node): TestNodes | null {
  const name = ownName(node) ?? '';
  const parameters = node.type === 'method_declaration' ? /^\(\)$/ : /^\(\w+ \*testing\.T\)$/;
  if (!/^Test(?![a-z])/.test(name) || !parameters.test(fieldText(node, 'parameters') ?? '')) return null;
  const body = node.childForFieldName('body');
  return { name, body, skip: unconditional(body, SKIP_CALL) };
}

/** Its assertions count as those of the test around it. */
function readSubtest(literal: Node): TestNodes | null {
  const name = callbackName(literal);
  if (!name?.includes('.Run(')) return null;
  return { name, body: null, skip: unconditional(literal.childForFieldName('body'), SKIP_CALL) };
}

interface GoModule {
  name: string;
  folder: string;
}

const goImports: ImportRules = {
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

export const go: Language = {
  name: 'Go',
  grammar: 'tree-sitter-go.wasm',
  extensions: /\.go$/i,
  functions: { function_declaration: ownName, method_declaration: ownName, func_literal: literalName },
  emptyHandlers: { if_statement: emptyErrorCheck },
  nonCodeLines: { composite_literal: tableWithout('func_literal'), const_declaration: tableWithout('func_literal') },
  branches: {
    ...all('nests', 'for_statement expression_switch_statement type_switch_statement select_statement'),
    ...all('case', 'expression_case type_case communication_case default_case'),
    // Checking an error stands where another language would let an exception through.
    if_statement: (node) => (isErrorCheck(node) ? null : ifOrElseIf(node)),
    block: bareElse,
    binary_expression: logicalRun,
  },
  tests: goTests,
  imports: goImports,
  exports: goExports,
  behaviour: goBehaviour,
};

function literalName(literal: Node): string | undefined {
  const list = literal.parent;
  if (list?.type !== 'expression_list') return callbackName(literal);
  const binding = list.parent;
  const names =
    binding?.type === 'var_spec' ? binding.childrenForFieldName('name') : partsOf(binding?.childForFieldName('left'));
  return names[partsOf(list).findIndex((value) => value.equals(literal))]?.text;
}

function isErrorCheck(check: Node): boolean {
  return /^(\w*Err|err\w*)\s*!=\s*nil$/.test(fieldText(check, 'condition') ?? '');
}

function emptyErrorCheck(check: Node): HandlerNodes | null {
  if (!isErrorCheck(check)) return null;
  const handler = check.childForFieldName('consequence');
  if (!handler || !isEmptyBlock(handler)) return null;
  const guarded = check.childForFieldName('initializer') ?? check.previousNamedSibling ?? check;
  return { kind: 'error-check', handler, guarded };
}
