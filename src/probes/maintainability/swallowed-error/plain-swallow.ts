import { type ChangedFile, addedLines, removedLines } from '../../../git/index.js';
import { type Swallow, isBuildCommand } from './find-swallows.js';
import { isTestCode } from './idioms.js';

/** Code that is not shipped. */
const ASIDE = /(^|\/)(_?examples?|demos?|bench(es|marks?)?|scripts?|\.\w+)\/|^tools\/|[._](bench(mark)?|config)\.\w+$/;
/** Below a source root, `com/example` is a package's name. */
const PACKAGE_PATH = /(?<=^|\/)(java|com|org)\/.*\//;
const NAMES_ERROR = /\bcatch\s*\([^)]*\b([A-Z]\w*(Exception|Error)|std::\w+_\w+)\b/;
const OR_TRUE = /\|\|\s*(\S*true|:|exit 0)/;

/** What is a concern by default: an empty catch-all in the product, or a check that ran before and now cannot fail. */
export function isPlainSwallow({ kind, line, endLine, runs = [] }: Swallow, file: ChangedFile): boolean {
  const { path, after } = file;
  const text = after.slice(line - 1, endLine).join(' ');
  if (kind === 'or-true') {
    const command = wordsOf(text.replace(OR_TRUE, ''));
    return command !== '' && removedLines(file).some((old) => wordsOf(old.text) === command);
  }
  if (kind === 'continue-on-error') {
    const added = new Set(addedLines(file).map(({ number }) => number));
    return runs.some((run) => !added.has(run.line) && isBuildCommand(run.code));
  }
  return (
    kind !== 'promise' && !NAMES_ERROR.test(text) && !isTestCode(path) && !ASIDE.test(path.replace(PACKAGE_PATH, ''))
  );
}

function wordsOf(text: string): string {
  return text.match(/\w+/g)?.join(' ') ?? '';
}
