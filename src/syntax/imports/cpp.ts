import type { Node } from 'web-tree-sitter';
import { folderOf, nameOf } from '../../system/repo-paths.js';
import { fieldText, lineOf, readNodes } from '../nodes.js';
import { ancestorsOf } from './ancestors-of.js';
import { anyOf } from './any-of.js';
import { findIncluded } from './find-included.js';
import type { Import, ImportRules } from './import.js';

/** Include guards make cycles harmless. */
export const cppImports: ImportRules = {
  read: (root) => readNodes(root, { preproc_include: readInclude }).map(([, each]) => each),
  resolve({ specifier, relative }, from, project) {
    const found = relative ? findIncluded(specifier, [folderOf(from), ''], project) : { files: [], certain: false };
    return found.files.length > 0 ? found : { ...found, packages: [specifier] };
  },
  mentions(paths) {
    const included = paths.filter((path) => /\.([chit](pp|xx)?|cc|hh|cuh?|in[cl]|def)$/i.test(path));
    return anyOf(included.map(nameOf)).map((name) => `include[[:space:]]*"([^"]*/)?${name}"`);
  },
};

function readInclude(node: Node): Import | null {
  const path = fieldText(node, 'path') ?? '';
  if (!/^["<]/.test(path)) return null;
  const optional = ancestorsOf(node).some(({ parent }) =>
    /^0$|__has_include|\bHAVE_\w+_H\b/.test(
      parent.type.startsWith('preproc_') ? (fieldText(parent, 'condition') ?? fieldText(parent, 'name') ?? '') : '',
    ),
  );
  const line = lineOf(node);
  return { specifier: path.slice(1, -1), line, endLine: line, runs: 'load', relative: path[0] === '"', optional };
}
