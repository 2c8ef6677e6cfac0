// What a test runner's module provides, and what it is given.
import type { Word } from './shell-words.js';

export interface TestResult {
  /** The same in every run, whichever files are run with it, and different from every other test's. */
  name: string;
  /** Relative to the repository's root. Null where that cannot be told. */
  file: string | null;
  /** `unloaded` stands for a file or package whose tests could not be compiled or imported. */
  status: 'passed' | 'failed' | 'skipped' | 'unloaded';
  /** The start of what a failure said. Empty for a pass. */
  message: string;
}

/** One commit's files. */
export interface Sources {
  paths: ReadonlySet<string>;
  /** Empty if there is no such text file. */
  read(path: string): Promise<string>;
  /** What matches an extended regular expression. */
  search(pattern: string): Promise<{ path: string; text: string }[]>;
}

/** How a command starts a runner. */
export interface Use {
  /** The words that name it, such as `go test`. */
  program: readonly Word[];
  args: readonly Word[];
  /** Relative to the repository's root. */
  cwd: string;
}

export interface Runner {
  /** How many of these words name this runner: 0 if they start something else. */
  recognise(words: readonly string[]): number;
  /** Which files this use of it can be given, and how. */
  select(use: Use, sources: Sources): Promise<Selection>;
  report(use: Use, request: ReportRequest, sources: Sources): Promise<Reporting>;
}

/** Paths are relative to the repository's root. */
export interface Selection {
  isTestFile(path: string): boolean;
  /** Whether `argsFor` takes a path that is no test file, such as a package's folder. */
  alsoTakes?(path: string): boolean;
  /** The quoted arguments of each command that it takes to run these. */
  argsFor(paths: readonly string[]): string[][];
}

export interface ReportRequest {
  /** A new folder in the sandbox, for `files`. Code in them adds lines of JSON to `RESULTS_FILE` there. */
  folder: string;
  /** Every use of this runner in the command. The reader of the first gets the output of them all. */
  uses: readonly Use[];
  again: boolean;
  bail: boolean;
}

/** The name of the failed result that stands for the tests which a runner never came to, because its process ended. */
export const UNFINISHED = 'The rest of the test run';
export const ENDED_EARLY = 'Its process ended before its tests had.';

export const RESULTS_FILE = 'results.jsonl';
/** Of a failure's message. */
export const MESSAGE_CHARACTERS = 1000;
/** A run that reports more is judged by its exit code. */
export const MOST_RESULTS = 200_000;

/** What makes a runner report. None of it may change whether the command passes. */
export interface Reporting {
  /** Text by name. */
  files?: Readonly<Record<string, string>>;
  /** The one of `files` that every Node process is to load first. */
  preload?: string;
  /** A folder to put first in a variable that lists folders. */
  searchPath?: { variable: string; folder: string };
  /** Put after the runner's name, where the command itself holds that name and does not redirect the output. */
  flags?: readonly string[];
  /** For a runner whose results are in its output. */
  reader?: OutputReader;
}

export interface OutputReader {
  /** Takes a line without its ending. A reader that `rewrites` gives back what a person would have seen. */
  read(line: string): string | void;
  rewrites?: boolean;
  /** Null if the runner never reported. Names may repeat. */
  finish(): TestResult[] | null;
}
