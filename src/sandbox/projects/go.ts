import { preparationsOf } from './install.js';
import type { Ecosystem } from './project.js';

export const go: Ecosystem = {
  reads: () => ['go.mod'],
  tests: /_test\.go$/,
  find(files) {
    if (!/^module\s/m.test(files.text('go.mod'))) return null;
    const tests = { name: 'go', test: 'go test ./...', check: 'go test ./...' };
    if (files.has('vendor/modules.txt')) return { ...tests, prepare: [], install: null };
    const install = 'go mod download';
    const prepare = preparationsOf(
      {
        name: 'go',
        // GOPATH holds what lets Go trust a toolchain that it has fetched, with no network.
        exports: { GOPATH: '$BUILD_DIR/go', GOMODCACHE: '$BUILD_DIR/go/pkg/mod' },
        dependencies: [install],
        inputs: ['**/go.mod', '**/go.sum', 'go.work', 'go.work.sum'],
      },
      files,
    );
    return { ...tests, prepare, install };
  },
};
