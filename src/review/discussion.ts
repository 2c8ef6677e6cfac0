/** A pull request or issue of the repository under review. */
export interface Discussion {
  number: number;
  kind: 'pull request' | 'issue';
  state: 'open' | 'closed' | 'merged';
  title: string;
  author: string;
  body: string;
  /** Oldest first; for a pull request, reviews and review comments too. */
  comments: { author: string; body: string }[];
  /** The last commit of a pull request, even a closed one. */
  headSha: string | null;
}

/** Resolves to null when there is no such number, and rejects when that could not be checked. */
export type LookUpDiscussion = (number: number) => Promise<Discussion | null>;
