import { isTestPath } from '../../../git/file-kinds.js';
import type { CredentialScanner } from '../../../system/secrets/load-credential-scanner.js';
import { type SecretCandidate, findCredentials } from './find-credentials.js';
import { findPrivateKeys } from './find-private-keys.js';
import { findSettings } from './find-settings.js';

export interface Secret extends Omit<SecretCandidate, 'start' | 'end'> {
  path: string;
  lines: number[];
  /** Set when only this commit, and not the head, has it. */
  commit?: string;
}

export type FindSecrets = (path: string, lines: readonly string[]) => Secret[];

const FIXTURE = /^t\/|(^|\/)(__)?(mocks?|snapshots|cassettes|testing|test[-_]\w+|\w+[-_]tests?)(__)?\/|\.snap$/;
const INLINE_TESTS = /^#\[cfg\(test\)\]\n(pub )?mod \w+ \{$/m;

export function findSecrets(scanner: CredentialScanner, path: string, lines: readonly string[]): Secret[] {
  const text = lines.join('\n');
  const known = [...findCredentials(scanner, text), ...findPrivateKeys(path, text)];
  const settings = findSettings(path, text);
  if (known.length + settings.length === 0) return [];

  const lineAt = lineFinder(lines);
  const taken = new Set(known.map(({ start }) => lineAt(start)));
  const isFixture = isTestPath(path) || FIXTURE.test(path);
  const testsStart = isFixture ? 0 : ((path.endsWith('.rs') ? INLINE_TESTS.exec(text)?.index : null) ?? Infinity);
  return [...known, ...settings.filter(({ start }) => !taken.has(lineAt(start)))]
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, doubt, ...rest }) => ({
      ...rest,
      path,
      lines: Array.from({ length: lineAt(end - 1) - lineAt(start) + 1 }, (_, i) => lineAt(start) + i),
      doubt: start >= testsStart ? 'It is among tests, so it is taken for a fixture.' : doubt,
    }));
}

function lineFinder(lines: readonly string[]): (offset: number) => number {
  let total = 0;
  const ends = lines.map(({ length }) => (total += length + 1));
  return (offset) => {
    let [low, high] = [0, ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) > offset) high = middle;
      else low = middle + 1;
    }
    return low + 1;
  };
}
