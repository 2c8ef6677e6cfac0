import { folderOf, nameOf, stemOf } from '../../system/repo-paths.js';
import { anyOf, escapePattern } from './any-of.js';
import type { ImportRules } from './import.js';
import { readImports } from './rust/read-imports.js';
import { resolveImport } from './rust/resolve-import.js';

/** The modules of a crate may use each other freely, and Cargo refuses a cycle of crates. */
export const rustImports: ImportRules = {
  read: readImports,
  resolve: resolveImport,
  manifests: (project) => project.endingIn('Cargo.toml'),
  mentions(paths) {
    const modules = paths.filter((path) => path.endsWith('.rs'));
    const names = modules.map((path) => (stemOf(path) === 'mod' ? nameOf(folderOf(path)) : stemOf(path)));
    return [
      ...anyOf(names).flatMap((name) => [`(mod |use |r#|::|[{,] *|^ +)${name}(::|[,;}]| as )`]),
      ...anyOf(modules.map(nameOf)).map((name) => `path *= *"([^"]*/)?${name}"`),
    ];
  },
  declares(member, text) {
    const name = `(r#)?${escapePattern(member)}`;
    const item = `\\b(mod|as|crate|enum|struct|trait|type|fn|const|static|macro_rules!)\\s+${name}\\b`;
    const used = `\\buse\\s[^;]*\\b${name}\\s*([,;}]|::\\{\\s*self\\b)`;
    // A glob or a macro can bring in any name.
    const unseen = `^(pub\\S* )?use\\s[^;]*\\*|\\binclude\\w*!|!\\s*[({][^;]*\\b${name}\\s*[,)}]`;
    return new RegExp([item, used, unseen].join('|'), 'm').test(text.replace(/\/\/.*/g, ''));
  },
};
