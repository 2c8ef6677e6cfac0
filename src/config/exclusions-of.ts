import type { Exclusions } from '../git/read-change.js';
import { matchGlobs } from '../system/match-globs.js';
import type { Config } from './config.js';

export function exclusionsOf({ ignore, generated }: Config): Exclusions {
  return { ignored: matchGlobs(ignore), generated: matchGlobs(generated.map(({ path }) => path)) };
}
