export const MAX_SOURCE_BYTES = 128 * 1024;
export const TOO_LONG = `It is larger than ${MAX_SOURCE_BYTES / 1024} KiB. Shorten it.`;

/** A file that configures the review. `text` has no byte order mark, and its lines end in `\n`. */
export interface Source {
  file: string;
  text: string;
}

/** What is wrong with a file, and how to mend it. */
export interface Problem {
  file: string;
  /** Null for the file as a whole. */
  line: number | null;
  message: string;
}

/** `value` is null exactly when there are problems. */
export interface Checked<Value> {
  value: Value | null;
  problems: Problem[];
}

export function refused(file: string, line: number | null, message: string): Checked<never> {
  return { value: null, problems: [{ file, line, message }] };
}

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line === null ? '' : `:${line}`}: ${message}`;
}
