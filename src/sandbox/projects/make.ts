import type { Ecosystem } from './project.js';

/** No test file counts as its own, so that the ecosystem that a Makefile wraps comes before it. */
export const make: Ecosystem = {
  reads: () => ['Makefile'],
  tests: /^$/,
  find: (files) =>
    /^test\s*:/m.test(files.text('Makefile'))
      ? { name: 'make', prepare: [], install: null, test: 'make test', check: 'make test' }
      : null,
};
