/** What to review, before any of it is resolved. */
export type Target = LocalTarget | PullRefTarget | HostedTarget;

/** Revisions of the clone. With no `head`: the current branch and its uncommitted, or only staged, work. */
export interface LocalTarget {
  kind: 'local';
  base?: string;
  head?: string;
  staged?: boolean;
  /** What the change is meant to do, where no pull request says so. */
  description?: string;
  /** The message that the uncommitted work is about to be committed with. */
  message?: string;
}

/** A pull request known from `refs/pull/N/head` alone, as in a mirror. */
export interface PullRefTarget {
  kind: 'pull-ref';
  pr: number;
  base?: string;
}

/** A pull request or merge group that GitHub has described. */
export interface HostedTarget {
  kind: 'hosted';
  remote: Remote;
  pr: number | null;
  title: string;
  description: string;
  /** The commit to review, even if `headRef` has moved since. */
  headSha: string;
  /** Such as `refs/pull/68/head`. */
  headRef: string;
  /** Such as `refs/heads/main`. Its tip is the base, unless `baseSha` is set. */
  baseRef: string;
  /** The base that a merged pull request had, or a merge group's. */
  baseSha?: string;
  /** A base that the user named, which wins over both. */
  base?: string;
}

export interface Remote {
  url: string;
  /** Sent to that URL's host only, and never written to disk. */
  token?: string;
}
