import type { Clone } from '../find-clone.js';
import { IDENTITY } from '../work/open-work-store.js';

interface CommitFacts {
  tree: string;
  parent: string;
  message: string;
  /** In milliseconds since 1970. */
  at: number;
}

/** Writes a commit into the clone. It is spelled out, so the same facts give the same id whatever git's settings are. */
export function commitToPublish({ git }: Clone, { tree, parent, message, at }: CommitFacts): Promise<string> {
  const who = `${IDENTITY.name} <${IDENTITY.email}> ${Math.floor(at / 1000)} +0000`;
  const input = `tree ${tree}\nparent ${parent}\nauthor ${who}\ncommitter ${who}\n\n${message.trimEnd()}\n`;
  return git.text(['hash-object', '-t', 'commit', '-w', '--stdin'], { input });
}
