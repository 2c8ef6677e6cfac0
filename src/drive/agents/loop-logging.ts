import type { Log } from '../../sandbox/shell.js';
import { clip } from '../../system/words.js';

/** How a model's tool loop shows in a step's log. */
export function loopLogging(log: Log): { onCall: (call: { name: string; input: unknown }) => void; onNotice: Log } {
  return {
    onCall: ({ name, input }) => log(`→ ${name} ${clip(JSON.stringify(input), 300)}\n`),
    onNotice: (text) => log(`${text}\n`),
  };
}
