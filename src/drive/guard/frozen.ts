import { isUnder } from './scope.js';

/** The paths that a `freeze` step holds, with the id of each file in them at that moment. */
export interface FrozenFiles {
  step: string;
  paths: readonly string[];
  files: Readonly<Record<string, string>>;
}

/** Why these paths may not be touched, or null. A new file in a frozen folder counts too. */
export function touchesFrozen(frozen: readonly FrozenFiles[], touched: readonly string[]): string | null {
  const problems = frozen.flatMap(({ step, paths }) =>
    touched.filter((path) => isUnder(path, paths)).map((path) => `${path} is frozen, by the step ${step}.`),
  );
  return problems.length > 0 ? ['The diff guard refused the change. Undo these:', ...problems].join('\n- ') : null;
}

/** The frozen paths that `tree` does not have as they were. What a person has `thawed` may be gone, and nothing else. */
export function changedSinceFrozen(
  { paths, files }: FrozenFiles,
  tree: ReadonlyMap<string, { oid: string }>,
  thawed: readonly string[],
): string[] {
  const all = new Set([...Object.keys(files), ...[...tree.keys()].filter((path) => isUnder(path, paths))]);
  return [...all].filter((path) => (tree.has(path) ? tree.get(path)?.oid !== files[path] : !isUnder(path, thawed)));
}
