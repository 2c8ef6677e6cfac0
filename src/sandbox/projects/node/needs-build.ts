import { posix } from 'node:path';
import type { ProjectFiles } from '../project.js';

const BUILD_FOLDER = /^(dist|build|lib|out)(?=\/|$)/;
const RELATIVE_IMPORT = /(?:\bfrom|\b(?:require|import)\s*\()\s*['"](\.[^'"]*)['"]/g;

interface Tests {
  /** The programs that the test script runs. */
  runs: readonly string[];
  /** Some of the test files. */
  sample: readonly string[];
  /** What an import of the root folder loads. */
  main: string;
}

/** Whether the tests run or import files that only a build makes, while their script runs nothing but them. */
export function needsBuild({ runs, sample, main }: Tests, files: ProjectFiles): boolean {
  const [only = '', ...others] = runs;
  if (others.length > 0) return false;
  const named = /^(node|mocha|ava|tap|tape|jest)\s/.test(only) ? only.split(/[\s'"]+/) : [];
  const imported = sample.flatMap((path) =>
    [...files.text(path).matchAll(RELATIVE_IMPORT)].map(([, target = '']) => posix.join(posix.dirname(path), target)),
  );
  return [...named, ...imported.map((path) => (/^\.\/?$/.test(path) ? main : path))].some((path) => {
    const folder = BUILD_FOLDER.exec(posix.normalize(path))?.[0];
    return folder !== undefined && !files.paths.some((each) => each.startsWith(`${folder}/`));
  });
}
