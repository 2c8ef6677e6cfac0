import { type Change, type ChangedFile, basePath, isTestPath } from '../../../git/index.js';
import { type Syntax, languageOf, readSyntax } from '../../../languages/index.js';
import { isHandWritten } from '../../own-code.js';
import type { TestFile } from './pair-tests.js';

type OnUnparsed = (file: ChangedFile) => void;

/** Both versions of each changed file that may hold tests. */
export async function readTestFiles(change: Change, onUnparsed: OnUnparsed): Promise<TestFile[]> {
  const files: TestFile[] = [];
  for (const file of change.files.filter(isJudged)) files.push(...(await readTestFile(file, onUnparsed)));
  return files;
}

function isJudged(file: ChangedFile): boolean {
  const version = file.status === 'deleted' ? { path: file.path, after: file.before } : file;
  return (file.hunks.length > 0 || isShelved(file)) && isHandWritten(version);
}

/** Renamed to something like `a.test.js.bak`, which nothing runs. */
function isShelved({ path, oldPath, status, after }: ChangedFile): boolean {
  return (
    status === 'renamed' && path.startsWith(`${oldPath}.`) && isTestPath(oldPath ?? '') && !languageOf(path, after)
  );
}

async function readTestFile(file: ChangedFile, onUnparsed: OnUnparsed): Promise<TestFile[]> {
  const after = isShelved(file) ? undefined : await syntaxIfAny(file.path, file.after);
  if (after === null) {
    onUnparsed(file);
    return [];
  }
  const declaration = languageOf(basePath(file), file.before)?.tests?.declaration;
  const mayHaveHadTests = file.before.some((line) => declaration?.test(line));
  const before = mayHaveHadTests ? await syntaxIfAny(basePath(file), file.before) : undefined;
  return before === null ? [] : [{ file, before, after }];
}

async function syntaxIfAny(path: string, lines: readonly string[]): Promise<Syntax | null | undefined> {
  return lines.length === 0 ? undefined : readSyntax(path, lines);
}
