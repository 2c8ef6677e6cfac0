import type { Change } from '../../../git/index.js';
import { TESTS, announces, isSweeping } from '../stated-intent.js';
import { assertionsOf } from './assertions.js';
import { TYPE_TEST } from './empty-tests.js';
import type { Pairing } from './pair-tests.js';

/** The paths where a weakened test is a concern by default: the file gains nothing, and no title announces work on tests. */
export function onlyWeakened({ pairs }: Pairing, change: Change): Set<string> {
  if (isSweeping(change) || announces(change, TESTS)) return new Set();
  const gaining = new Set(
    pairs
      .filter(({ now, old }) => !old || (now.text !== old.text && assertionsOf(now).length > assertionsOf(old).length))
      .map(({ now }) => now.file),
  );
  return new Set(
    change.files.filter((file) => !gaining.has(file) && !TYPE_TEST.test(file.path)).map(({ path }) => path),
  );
}
