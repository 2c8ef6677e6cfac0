import { realpathSync } from 'node:fs';

/** Undefined if the path leads nowhere. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
