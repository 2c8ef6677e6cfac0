import { folderOf, nameOf, stemOf } from '../../system/repo-paths.js';
import { anyOf, escapePattern } from './any-of.js';
import type { ImportRules } from './import.js';
import { readImports } from './python/read-imports.js';
import { MANIFEST, resolveImport } from './python/resolve-import.js';

export const pythonImports: ImportRules = {
  read: readImports,
  resolve: resolveImport,
  manifests: (project) => project.matching(MANIFEST),
  mentions(paths) {
    const modules = paths.filter((path) => /\.py[iwx]?$/.test(path));
    const names = modules.map((path) => (stemOf(path) === '__init__' ? nameOf(folderOf(path)) : stemOf(path)));
    return anyOf(names).flatMap((name) => [
      `(from|import)[[:space:]](.*[^[:alnum:]_])?${name}([^[:alnum:]_]|$)`,
      // A line of a list in parentheses.
      `^[[:space:]]+([[:alnum:]_ ]+, *)*${name} *(as |[,)#]|[[:space:]]*$)`,
    ]);
  },
  declares(member, text) {
    const name = escapePattern(member);
    const ways = [
      `\\b(def|class|as)\\s+${name}\\b`,
      `^\\s*(\\w+, *)*${name}\\s*([:=,)]|$)`,
      `\\bimport\\b.*\\b${name}\\b`,
    ];
    const unseen = /\bimport\s+\*|\b__getattr__\b|\bglobals\(\)|\bsys\.modules\b|\b__path__\b/;
    return unseen.test(text) || new RegExp(ways.join('|'), 'm').test(text.replace(/#.*/g, ''));
  },
  cycles: {
    line: /\bimport\b|^[\s\w,()\\]+(#.*)?$/,
    harm: 'Whichever of these modules is imported first, another gets it half initialised, which can raise an ImportError.',
  },
};
