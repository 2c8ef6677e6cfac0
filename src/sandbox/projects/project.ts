import type { Preparation } from '../prepare/preparation.js';

/** How a project at a commit's root is usually installed and tested. Commands are as a person would type them. */
export interface Project {
  /** Its package manager, such as `pnpm`. */
  name: string;
  prepare: Preparation[];
  /** The gist of `prepare`, to show. Null if it installs nothing. */
  install: string | null;
  /** Runs the tests, and no linter. Null if the project has no tests that are known how to run. */
  test: string | null;
  /** The project's whole test command, which may run linters too. */
  check: string | null;
}

/** What an ecosystem decides from. */
export interface ProjectFiles {
  /** Of every file in the commit. */
  paths: readonly string[];
  has(path: string): boolean;
  /** Empty unless the file exists, and the ecosystem `reads` it. */
  text(path: string): string;
}

export interface Ecosystem {
  /** The files whose text it needs. */
  reads(paths: readonly string[]): string[];
  /** Matches the paths of its test files. */
  tests: RegExp;
  /** With `plain`, the test commands use only what comes with the language: `npm` in place of `pnpm`. */
  find(files: ProjectFiles, plain: boolean): Project | null;
}
