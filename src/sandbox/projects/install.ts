import { matchGlobs } from '../../system/index.js';
import type { Preparation } from '../prepare/preparation.js';
import type { ProjectFiles } from './project.js';

/** An install in two parts, as lines of bash. */
export interface Install {
  name: string;
  /** For both parts, and for the tests. Whatever the tests need has to be in the workspace or in `$BUILD_DIR`. */
  exports: Record<string, string>;
  /** Fetches third-party code. It runs none of the project's own, since it is cached by `inputs` alone. */
  dependencies: string[];
  /** Patterns, which need not match. With none, nothing is cached. */
  inputs: string[];
  /** Fills a compiler's cache, and leaves nothing in it that was made from the project's own source. */
  warm?: string[];
  /** Installs the project itself. It is never cached. */
  project?: string[];
}

export function preparationsOf(install: Install, { paths }: ProjectFiles): Preparation[] {
  const { name, exports, dependencies, warm, project = [] } = install;
  const inputs = install.inputs.filter((pattern) => paths.some(matchGlobs([pattern])));
  // A preparation's exports reach only what follows it.
  const exported = Object.entries(exports).map(([variable, value]) => `export ${variable}="${value}"`);
  const first = { ...preparation(`${name}-dependencies`, [...exported, ...dependencies]), inputs, exports };
  const warming = warm ? [{ ...preparation(`${name}-cache`, warm), inputs, warmsCache: true }] : [];
  if (project.length === 0) return [first, ...warming];
  // When a step's edit has the dependencies installed again, the loss of this file has the project installed again too.
  const mark = `$BUILD_DIR/${name}-project`;
  return [
    { ...first, work: preparation(name, [...exported, `rm -f "${mark}"`, ...dependencies]).work },
    ...warming,
    { ...preparation(`${name}-project`, [...project, `touch "${mark}"`]), produces: [mark] },
  ];
}

export function preparation(name: string, lines: readonly string[]): Preparation {
  const command = ['set -e', ...lines].join('\n');
  return { name, work: { command }, inputs: [], produces: [], exports: {}, env: {}, network: true, timeoutMs: null };
}

/** A command of these words, each quoted if it has to be. */
export function commandOf(...words: readonly string[]): string {
  return words.map((word) => (/^[\w@./:=,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}
