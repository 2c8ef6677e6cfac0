/** Remembers each answer by its argument. A rejection is forgotten, so that the next call tries again. */
export function memoise<Key, Value>(compute: (key: Key) => Promise<Value>): (key: Key) => Promise<Value> {
  const known = new Map<Key, Promise<Value>>();
  return (key) => {
    const value =
      known.get(key) ??
      compute(key).catch((error: unknown) => {
        known.delete(key);
        throw error;
      });
    known.set(key, value);
    return value;
  };
}
