import type { Clone } from '../find-clone.js';
import { commitText } from '../work/commit-text.js';

interface CommitFacts {
  tree: string;
  parent: string;
  message: string;
  /** In milliseconds since 1970. */
  at: number;
}

/** Writes a commit into the clone. It is spelled out, so the same facts give the same id whatever git's settings are. */
export function commitToPublish({ git }: Clone, { tree, parent, message, at }: CommitFacts): Promise<string> {
  const input = commitText(tree, [parent], message, at);
  return git.text(['hash-object', '-t', 'commit', '-w', '--stdin'], { input });
}
