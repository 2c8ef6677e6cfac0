import { type Change, isSourcePath, isTestPath } from '../../../git/index.js';
import type { Edit } from './edit.js';

/** The edits that a change's tests ought to notice, the most telling first. */
export async function planEdits({ files }: Change): Promise<Edit[]> {
  return files
    .filter(({ path, status }) => isSourcePath(path) && !isTestPath(path) && status === 'modified')
    .flatMap(({ path, hunks, before }) =>
      hunks.map(({ oldStart, oldCount, newStart, newCount }): Edit => {
        const lines = before.slice(oldStart - 1, oldStart - 1 + oldCount);
        const place = { path, line: newStart, endLine: newStart + Math.max(0, newCount - 1), subject: null };
        return { kind: 'undo', ...place, replacements: [{ line: newStart, count: newCount, lines }], finer: [] };
      }),
    );
}
