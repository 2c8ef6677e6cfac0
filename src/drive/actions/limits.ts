import { StepFailure } from '../../sandbox/index.js';
import { listSome, withDeadline } from '../../system/index.js';

/** The sentence for a value that one of the policy's lists lacks. */
export function notListed(what: string, key: string, listed: readonly string[]): string {
  const state = listed.length === 0 ? 'is empty' : `has ${listSome(listed, 8)}`;
  return `${what} is refused: the policy's ${key} ${state}. Choose one that it allows, or add this one there.`;
}

export function overLimit(value: number | null, key: string, limit: number): string | null {
  if (value === null || value <= limit) return null;
  return `${value} is refused: the policy's ${key} is ${limit}. Ask for less, or raise it.`;
}

export function switchedOff(what: string, key: string): string {
  return `${what} is refused: the policy's ${key} is false. To allow it, set ${key}: true there.`;
}

export function unlistedNames(
  variables: Record<string, string>,
  key: string,
  listed: readonly string[],
): string | null {
  const names = Object.keys(variables).filter((name) => !listed.some((pattern) => matchesWildcard(pattern, name)));
  return names.length === 0 ? null : notListed(names.join(', '), key, listed);
}

/** `*` is any text within one `/`-separated part, and `**` is any text. Nothing else is special. */
export function matchesWildcard(pattern: string, value: string): boolean {
  const source = pattern.replace(/\*\*|[\\^$.*+?()[\]{}|]/g, (sign) =>
    sign === '**' ? '.*' : sign === '*' ? '[^/]*' : `\\${sign}`,
  );
  return new RegExp(`^${source}$`, 's').test(value);
}

export const NO_NETWORK = 'This needs the network, and its step or preparation says network: false. Remove that key.';

/** Runs `work` with a signal that also ends it at the time limit. `key` is where that limit was set. */
export function withTimeLimit<Value>(
  { seconds, key }: { seconds: number; key: string },
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const late = (): Error =>
    new StepFailure(`It was ended after ${seconds} s, the limit in ${key}. Raise that if it needs longer.`);
  return withDeadline(signal, seconds * 1000, late, (bounded) =>
    work(bounded).catch((error: unknown) => Promise.reject(bounded.aborted ? bounded.reason : error)),
  );
}
