import { expect, test } from '@jest/globals';
import { withProgress } from '../../src/cli/progress/run-progress.js';

test.each([40, 80, 120])('in %d columns, a long step name is whole and no row wraps', async (columns) => {
  const name = 'build-the-kernel-and-all-of-its-modules-for-each-architecture-64';
  let drawn = '';
  const stderr = { isTTY: true, columns, write: (text) => (drawn += text) };
  await withProgress({ stderr, env: { NO_COLOR: '1' } }, async ({ onProgress }) =>
    onProgress({ kind: 'ended', step: name, status: 'completed', durationMs: 1000 }),
  );
  const lines = drawn.split('\n').slice(0, -1);
  expect(lines.map((line) => line.slice(2)).join('')).toMatch(new RegExp(`^${name}( · )?completed · 1.0s$`));
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(columns);
});
