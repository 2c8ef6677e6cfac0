/** `count` lines of the head's file, from `line` on, give way to `lines`. A count of 0 inserts before `line`. */
export interface Replacement {
  line: number;
  count: number;
  lines: readonly string[];
}

/** An edit to the change's own code, which its tests ought to notice. */
export interface Edit {
  /** `undo` puts the old code back. `break` is one small edit to code that has no old form. */
  kind: 'undo' | 'break';
  path: string;
  /** The lines of the head that a finding quotes. */
  line: number;
  endLine: number;
  /** The function or other definition that it is in. */
  subject: string | null;
  /** Whether the code may do the same with the edit as without, as after a refactoring. */
  doubtful: boolean;
  /** In order, and apart. */
  replacements: Replacement[];
  /** Stops the build, unless the tests are built without this code. Null where nothing is compiled. */
  tripwire: Replacement | null;
  /** Smaller edits in the same place, which are tried if this one is noticed or does not build. */
  finer: Edit[];
}

/** Keeps the file's line endings. */
export function applyReplacements(text: string, replacements: readonly Replacement[]): string {
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = text.split(/(?<=\n)/).map((line) => (line.endsWith('\n') ? line : line + ending));
  for (const { line, count, lines: given } of replacements.toReversed()) {
    lines.splice(line - 1, count, ...given.map((each) => each + ending));
  }
  return lines.join('');
}
