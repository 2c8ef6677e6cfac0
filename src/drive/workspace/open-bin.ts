import pLimit from 'p-limit';
import { removeFolder } from '../../sandbox/remove-folder.js';
import type { Environment } from '../../system/environment.js';

export interface Trash {
  discard: (path: string) => void;
  /** Removes what is still waiting, and then `last`. */
  close(last: string): Promise<void>;
}

/** Quick steps share one removal, which would otherwise compete with the start of each. */
const GATHER_MS = 1000;

/** Removes folders in the background. */
export function openTrash(env: Environment): Trash {
  const inTurn = pLimit(1);
  const waiting: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  const empty = (): Promise<void> => {
    clearTimeout(timer);
    const paths = waiting.splice(0);
    return inTurn(() => removeFolder(paths, env));
  };
  return {
    discard(path) {
      if (waiting.push(path) === 1) timer = setTimeout(() => void empty(), GATHER_MS).unref();
    },
    close(last) {
      waiting.push(last);
      return empty();
    },
  };
}
