/** The past of some lines of a file. Secrets are masked; other text is untrusted. */
export interface LineHistory {
  path: string;
  /** The first and last line, as the working tree numbers them. Null if it has no lines of that file. */
  lines: [number, number] | null;
  /** Newest first. */
  commits: LineCommit[];
  /** Reverts elsewhere in the file, newest first. */
  otherReverts: LineCommit[];
  /** What was left out, or could not be read. */
  notices: string[];
}

export interface LineCommit {
  sha: string;
  date: string;
  author: string;
  /** `reland` undoes a revert. */
  kind: 'revert' | 'reland' | 'fix' | 'change';
  subject: string;
  /** The rest of its message. */
  reason: string;
  /** The pull request that it came in, where its subject or, for a revert, its merge says so. */
  pr: number | null;
  /** For a revert whose message gives no reason: what was said on that pull request. */
  discussion?: string;
  /** Those of the lines that it was the last to change. */
  wrote: [number, number][];
  /** For a revert: the commits that it undid. */
  undid?: { sha: string; subject: string; reason: string }[];
  /** For a revert: whether the lines that it took out are in the file again. Absent if it took none out. */
  isBack?: 'no' | 'committed' | 'uncommitted';
  /** The revert that undid it. */
  revertedBy?: string;
  /** For a revert or a fix: the start of what it removed and added there. */
  removed?: string[];
  added?: string[];
}
