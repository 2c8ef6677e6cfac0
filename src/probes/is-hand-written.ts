import type { ChangedFile } from '../git/change.js';
import { hasGeneratedHeader } from '../git/file-kinds.js';
import { isOwnCode } from './is-own-code.js';

/** Not every generator writes a header. */
const GENERATED = /(^|\/)(__)?generated(__)?\/|[._]generated\.\w+$/i;

/** Whether the project's authors decide what shape a file has. */
export function isHandWritten({ path, after }: Pick<ChangedFile, 'path' | 'after'>): boolean {
  return isOwnCode(path) && !GENERATED.test(path) && !hasGeneratedHeader(after);
}
