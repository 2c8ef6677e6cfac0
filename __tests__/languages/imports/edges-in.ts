import { importRulesOf, languageOf } from '../../../src/languages/all-languages.js';
import { ProjectFiles } from '../../../src/languages/imports/project.js';
import { withTree } from '../../../src/languages/syntax/parse.js';

/** The resolved imports of one file, in a project that is a map of texts. */
export async function edgesIn(files, from) {
  const lines = files[from].split('\n');
  const rules = importRulesOf(from, lines);
  const all = new Map<string, string>(Object.entries(files));
  const texts = new Map();
  const wanted = () => (rules.manifests?.(new ProjectFiles(all, texts)) ?? []).filter((path) => !texts.has(path));
  while (wanted().length > 0) for (const path of wanted()) texts.set(path, files[path]);
  const imports = await withTree(languageOf(from, lines), lines, (root) => rules.read(root, from));
  return imports.map((each) => ({ ...each, from, rules, to: rules.resolve(each, from, new ProjectFiles(all, texts)) }));
}
