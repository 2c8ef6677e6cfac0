import { type Json, objectOf } from '../../system/index.js';
import type { Config } from '../config.js';
import { OFF } from '../yaml/fields.js';

type Merge = (earlier: unknown, later: unknown) => unknown;

const replace: Merge = (_, later) => later;
const addUp: Merge = (earlier, later) => [earlier, later].flat();
const byKey =
  (mergeOf: (key: string) => Merge): Merge =>
  (earlier, later) => {
    const merged = new Map(setKeys(earlier));
    for (const [key, value] of setKeys(later)) {
      const joined = merged.has(key) ? mergeOf(key)(merged.get(key), value) : value;
      // It goes last, in case the schema reads two spellings as one key.
      merged.delete(key);
      merged.set(key, joined);
    }
    return Object.fromEntries(merged);
  };
const keyByKey = byKey(() => replace);

/** Any mention of a rule but `off` switches it on, as it does in a single file. */
const mergeRule: Merge = (earlier, later) => {
  const written = (value: unknown): Json => (typeof value === 'string' ? { severity: value } : objectOf(value));
  const { severity, ...rest } = written(earlier);
  return keyByKey(OFF.test(String(severity).trim()) ? rest : written(earlier), written(later));
};

const byName: Merge = (earlier, later) => [
  ...new Map([earlier, later].flat().map((item) => [String(objectOf(item).name).trim(), item])).values(),
];

/** How each key of a later file meets the same key of an earlier one. */
const MERGES: Record<keyof Config, Merge> = {
  lenses: replace,
  enforce: replace,
  comments: replace,
  dismiss: replace,
  effort: replace,
  faults: replace,
  verify: replace,
  models: keyByKey,
  imports: keyByKey,
  prove: keyByKey,
  budget: keyByKey,
  rules: byKey(() => mergeRule),
  patterns: byName,
  ignore: addUp,
  context: addUp,
  boundaries: addUp,
  generated: addUp,
  waivers: addUp,
  // The first price for a model is the one that counts.
  prices: (earlier, later) => addUp(later, earlier),
};

/** Joins configs as they are written, each of which has passed the schema. Later ones win. */
export function mergeConfigs(written: readonly unknown[]): unknown {
  const merge = byKey((key) => MERGES[key as keyof Config] ?? replace);
  return written.reduce((earlier, later) => merge(earlier, later), {});
}

/** A key with no value counts as left out. */
function setKeys(mapping: unknown): [string, unknown][] {
  return Object.entries(objectOf(mapping)).filter(([, value]) => value !== null);
}
