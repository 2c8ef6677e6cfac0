import { createRepo, linesOf } from './repo.js';

const TOP = linesOf(20, 'top');
const BOTTOM = linesOf(20, 'bottom');
const fileWith = (...lines) =>
  `${TOP}export function load(key) {\n${lines.map((line) => `  ${line}\n`).join('')}  return row;\n}\n${BOTTOM}`;

const GUARD = 'if (key === undefined) throw new TypeError("no key");';
const FIND = 'const row = database.find(key);';
/** `load` is on lines 21 to 25. */
export const PLAIN = fileWith(GUARD, FIND);
export const CACHED = fileWith(
  GUARD,
  'if (memoryCache.has(key)) return memoryCache.get(key);',
  FIND,
  'memoryCache.set(key, structuredClone(row));',
  'metrics.increment("cache.miss.count");',
);

/** A repository whose `load.js` was fixed, was given a cache, and had the cache reverted. */
export function revertedCache({ subject = 'Revert "Cache rows"', reason = 'Stale rows were served.' } = {}) {
  const repo = createRepo({ 'load.js': fileWith(FIND) });
  const fix = repo.commit('Fix a crash on a missing key\n\nThe driver hangs.', { 'load.js': PLAIN });
  const original = repo.commit('Cache rows', { 'load.js': CACHED });
  const revert = repo.commit(`${subject}\n\nThis reverts commit ${original}.\n\n${reason}`, { 'load.js': PLAIN });
  return { repo, fix, original, revert };
}
