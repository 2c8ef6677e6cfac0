import { preparationsOf } from './install.js';
import type { Ecosystem } from './project.js';

/**
 * Compiles the parts of the standard library that the project uses, through a test that only imports them. Every
 * sandbox would otherwise do so, which often takes longer than the tests.
 */
const COMPILE_LIBRARY = [
  'warm="$(mktemp -d)/warm_test.go"',
  'echo "package warm" >"$warm"',
  `go list -e -deps -test ./... | grep -Fx "$(go list std)" | grep -Ev 'internal|vendor/' | sed 's/.*/import _ "&"/' >>"$warm"`,
  'go test "$warm" >/dev/null 2>&1 || true',
];

export const go: Ecosystem = {
  reads: () => ['go.mod'],
  tests: /_test\.go$/,
  find(files) {
    if (!/^module\s/m.test(files.text('go.mod'))) return null;
    const install = files.has('vendor/modules.txt') ? null : 'go mod download';
    const prepare = preparationsOf(
      {
        name: 'go',
        // GOPATH holds what lets Go trust a toolchain that it has fetched, with no network.
        exports: { GOPATH: '$BUILD_DIR/go', GOMODCACHE: '$BUILD_DIR/go/pkg/mod', GOCACHE: '$BUILD_DIR/go/cache' },
        dependencies: [...(install === null ? [] : [install]), ...COMPILE_LIBRARY],
        inputs: ['**/go.mod', '**/go.sum', 'go.work', 'go.work.sum'],
      },
      files,
    );
    return { name: 'go', prepare, install, test: 'go test ./...', check: 'go test ./...' };
  },
};
