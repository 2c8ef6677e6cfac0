const BORROWED =
  /(^|\/)(_?vendor(ed)?|third[-_]?party|node_modules|(__)?(test)?fixtures?(__)?|test[-_]?data|__snapshots__)\//i;

/** Whether a file's text was copied in or made up for a test, so that what it names need not be in this repository. */
export function isBorrowed(path: string): boolean {
  return BORROWED.test(path);
}
