import type { Node } from 'web-tree-sitter';
import { type ChangedFile, type Line, addedLines } from '../../../git/change.js';
import { isCodePath, isTestPath } from '../../../git/file-kinds.js';
import { languageOf } from '../../../syntax/languages.js';
import { withTree } from '../../../syntax/with-tree.js';
import { fencedLines, isProsePath } from '../../prose.js';
import { looksLikeMarker } from './find-markers.js';

const FIXTURE = /(^|\/)(__)?((test)?fixtures?|test[-_]?data|snapshots)(__)?\/|\.(snap|golden|patch|diff)$/i;
const ON_TOPIC = /conflict|\bunmerged|\bdiff3|\bgit (merge|rebase)/i;
const TEXT_NODE = /string|heredoc|comment|text_block/;

/** The markers that are not shown on purpose. `doubtful` when they are in a test whose strings could not be told. */
export async function withoutExamples(
  file: ChangedFile,
  markers: Line[],
): Promise<{ markers: Line[]; doubtful: boolean }> {
  const { path, after } = file;
  const language = languageOf(path, after);
  const isTest = isTestPath(path) || path.startsWith('t/');
  const isOnTopic = [path, ...after].some((text) => !looksLikeMarker({ text }) && ON_TOPIC.test(text));
  if (FIXTURE.test(path) || (isTest && language === null && !isCodePath(path))) return { markers: [], doubtful: false };
  if (isProsePath(path)) return { markers: outsideExamples(file, markers, isOnTopic), doubtful: false };

  // In other code, a conflict can fall inside a long string, such as a query.
  const mayQuote = isTest || isOnTopic;
  const isAtFault = (root: Node, { number, text }: Line): boolean =>
    !(mayQuote || text.trim().length === 7) || !isInText(root, number);
  const left = language && (await withTree(language, after, (root) => markers.filter((each) => isAtFault(root, each))));
  return { markers: left ?? markers, doubtful: left === null && isTest && isOnTopic };
}

/** A conflict can also fall inside a code block that was there before, such as one with a version to install. */
function outsideExamples(file: ChangedFile, markers: readonly Line[], isOnTopic: boolean): Line[] {
  const fenced = fencedLines(file.after, file.path);
  const added = new Set(addedLines(file).map(({ number }) => number));
  return markers.filter(({ number }) => {
    const opener = fenced.get(number);
    return opener === undefined || !(isOnTopic || added.has(opener));
  });
}

function isInText(root: Node, line: number): boolean {
  const node = root.descendantForPosition({ row: line - 1, column: 0 }, { row: line - 1, column: 1 });
  return [node, node?.parent].some((each) => each && TEXT_NODE.test(each.type) && !each.hasError);
}
