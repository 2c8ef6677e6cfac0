import { preparationsOf } from './install.js';
import type { Ecosystem } from './project.js';

/**
 * Compiles the packages of the standard library and of other modules that the project uses, through a test that only
 * imports them and is not run. Every sandbox would otherwise do so, which often takes longer than the tests. Go knows a
 * module's package by its path, so those are compiled only where every sandbox has the same.
 */
const COMPILE_IMPORTS = [
  'warm="$(mktemp -d)/warm_test.go"',
  'echo "package warm" >"$warm"',
  'wanted=.Standard',
  '[ "$FIXED_BUILD_DIR" = "$BUILD_DIR" ] || wanted="or .Standard (and .Module .Module.Version (not .Module.Replace))"',
  'format="{{if and (not .Incomplete) (not .ForTest) (ne .Name \\"main\\") ($wanted)}}{{.ImportPath}}{{end}}"',
  `go list -e -deps -test -f "$format" ./... | grep -Ev '(^|/)(internal|vendor)(/|$)' | sed 's/.*/import _ "&"/' >>"$warm"`,
  'go test -exec true "$warm" >/dev/null 2>&1 || true',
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
        exports: { GOPATH: '$BUILD_DIR/go', GOMODCACHE: '$FIXED_BUILD_DIR/go/pkg/mod', GOCACHE: '$BUILD_DIR/go/cache' },
        dependencies: [...(install === null ? [] : [install]), ...COMPILE_IMPORTS],
        inputs: ['**/go.mod', '**/go.sum', 'go.work', 'go.work.sum'],
      },
      files,
    );
    return { name: 'go', prepare, install, test: 'go test ./...', check: 'go test ./...' };
  },
};
