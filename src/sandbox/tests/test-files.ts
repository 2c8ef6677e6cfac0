// Tells test files from what lies beside them, by name.
import { isTestPath } from '../../git/index.js';
import { folderOf } from '../../system/index.js';
import type { Sources } from './runner.js';

const DATA_FOLDER = /(^|\/)(node_modules|(__)?(fixtures?|snapshots?|mocks)(__)?|test[-_]?data)\//;
const SUPPORT =
  /(^|\/)((support|helpers?|utils?)\/|(_[^/]*|conftest|(test[-_]?)?(helpers?|setup|support|common))\.\w+$)/;
const NOT_RUN = /(\.d|[.-]test-d|\.tst|\.bench)\.[cm]?[jt]sx?$/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const NAMED_AS_TEST = /[._-](test|spec)\.\w+$|(^|\/)(test|spec)\.\w+$/;
const TEST_FOLDER = /^(.*\/)?(__tests__|tests?|specs?)\//;

export function isTestData(path: string): boolean {
  return DATA_FOLDER.test(path);
}

/** Whether a runner that has its own rules for finding tests may take this file for one. */
export function mayBeScriptTest(path: string): boolean {
  return SCRIPT.test(path) && isTestPath(path) && !isSupport(path);
}

export function isSupport(path: string): boolean {
  return isTestData(path) || NOT_RUN.test(path) || (SUPPORT.test(path) && !NAMED_AS_TEST.test(path));
}

/**
 * For JavaScript's runners. A file counts if it is named as a test, or if `isFound` says that the runner finds it by
 * its place. Where the files of a test folder are mostly named as tests, the others are their helpers.
 */
export function scriptTests({ paths }: Sources, isFound: (path: string) => boolean): (path: string) => boolean {
  const rootOf = (path: string): string => TEST_FOLDER.exec(path)?.[0] ?? folderOf(path);
  const isCandidate = (path: string): boolean => SCRIPT.test(path) && !isSupport(path);
  const namedLead = new Map<string, number>();
  for (const path of paths) {
    if (isCandidate(path))
      namedLead.set(rootOf(path), (namedLead.get(rootOf(path)) ?? 0) + (NAMED_AS_TEST.test(path) ? 1 : -1));
  }
  return (path) =>
    isCandidate(path) && (NAMED_AS_TEST.test(path) || (isFound(path) && (namedLead.get(rootOf(path)) ?? 0) <= 0));
}
