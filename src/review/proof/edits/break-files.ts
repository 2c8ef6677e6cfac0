// Small breaking edits to whole files, where there is no change to go by.
import { type Repository, SYMLINK, isSourcePath, isTestPath, readFiles, readTree } from '../../../git/index.js';
import { inlineTestLines, readBehaviour } from '../../../languages/index.js';
import { applyReplacements } from './edit.js';

/** The line `before` becomes `after`, or goes if that is empty. */
export interface LineBreak {
  path: string;
  line: number;
  before: string;
  after: string;
}

/** Every edit that can be made to the chosen files of a commit, in the order of their lines. Tests get none. */
export async function findFileBreaks(
  repo: Repository,
  commit: string,
  isChosen: (path: string) => boolean,
): Promise<LineBreak[]> {
  const paths = [...(await readTree(repo, commit))].flatMap(([path, { mode }]) =>
    mode !== SYMLINK && isChosen(path) && isSourcePath(path) && !isTestPath(path) ? path : [],
  );
  const found: LineBreak[][] = [];
  for (const [path, lines] of await readFiles(repo, commit, paths)) {
    if (typeof lines === 'string') continue;
    const tests = inlineTestLines(lines);
    const { breaks: named = [], unnamedBreaks = [] } = (await readBehaviour(path, lines)) ?? {};
    const breaks = [...named, ...unnamedBreaks].filter(({ line }) => !tests.has(line));
    // A comparison that is a whole condition is found as both.
    const distinct = new Map(breaks.map((each) => [`${each.line} ${each.text}`, each]));
    found.push(
      [...distinct.values()]
        .sort((a, b) => a.line - b.line)
        .map(({ line, text }) => ({ path, line, before: lines[line - 1] ?? '', after: text.trim() && text })),
    );
  }
  return found.flat();
}

/** The other lines keep their bytes, whatever their encoding. */
export function applyBreak(file: Buffer, { line, after }: LineBreak): Buffer {
  const lines = after === '' ? [] : [Buffer.from(after).toString('latin1')];
  return Buffer.from(applyReplacements(file.toString('latin1'), [{ line, count: 1, lines }]), 'latin1');
}
