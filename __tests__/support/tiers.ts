import { test } from '@jest/globals';

/** True under `npm run test:all`, which also runs the files named `*.slow.test.ts`. */
export const RUNS_SLOW_TESTS = process.env.REVIEW_SWARM_SLOW_TESTS === '1';

/** Like `test`, for a slow one among quick ones: `npm test` skips it. */
export const slowTest = RUNS_SLOW_TESTS ? test : test.skip;

/** Like `test.each`, for a table whose rows are slow together: `npm test` runs the first and every fourth after it. */
export const sampledTest = {
  each: (rows) => (name, body, timeout?) => {
    for (const [i, row] of rows.entries()) {
      (i % 4 === 0 ? test : slowTest).each([row])(name.replace('%#', i), body, timeout);
    }
  },
};
