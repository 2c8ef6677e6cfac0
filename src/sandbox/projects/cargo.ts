import { preparationsOf } from './install.js';
import type { Ecosystem } from './project.js';

/**
 * Compiles the project's dependencies into `target`. Only a build of the whole project gives them the right features. That
 * is made from a copy, since build scripts may write to the source. The project's own crates are then taken out, because
 * Cargo would take them to be newer than any edit. If any of this fails, the steps build from nothing.
 */
function compileDependencies(test: string): string[] {
  const build = [
    'cp -R . "$copy"',
    'cd "$copy"',
    'export CARGO_TARGET_DIR="$copy/target" CARGO_BUILD_BUILD_DIR="$copy/target"',
    `${test} --no-run --offline --quiet`,
    'crates="$(cargo tree --offline --workspace --prefix none --edges normal,build,dev --color never)"',
    `cargo clean --offline --quiet $(grep -F ' (/' <<<"$crates" | sed 's/ .*//; s/^/--package=/' | sort -u)`,
  ];
  return [
    // Cargo builds a dependency again if its source has another path.
    '[ "$FIXED_BUILD_DIR" != "$BUILD_DIR" ] && [ ! -e target ] && git check-ignore --quiet target/ || exit 0',
    'copy="$(mktemp -d "$BUILD_DIR/copy.XXXXXX")"',
    `if (${build.join(' && ')}) && [ -d "$copy/target" ]; then`,
    '  rm -rf "$copy/target/debug/incremental"',
    '  mv "$copy/target" target',
    'fi',
    'rm -rf "$copy"',
  ];
}

export const cargo: Ecosystem = {
  reads: () => ['Cargo.toml'],
  tests: /(^|\/)tests?(\/.*)?\.rs$/,
  find(files) {
    const manifest = files.text('Cargo.toml');
    const [isPackage, isWorkspace] = [/^\[package\]/m.test(manifest), /^\[workspace[.\]]/m.test(manifest)];
    if (!isPackage && !isWorkspace) return null;
    // Cargo cannot work without a lock file. The one that it writes here keeps the tests from asking the registry.
    const install = files.has('Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch';
    // Left to itself, Cargo tests only the package at the root.
    const leavesOutMembers = isPackage && isWorkspace && !/^default-members\b/m.test(manifest);
    const test = leavesOutMembers ? 'cargo test --workspace' : 'cargo test';
    const prepare = preparationsOf(
      {
        name: 'cargo',
        exports: { CARGO_HOME: '$FIXED_BUILD_DIR/cargo' },
        dependencies: [install],
        warm: compileDependencies(test),
        inputs: ['**/Cargo.toml', 'Cargo.lock', '.cargo/config*', 'rust-toolchain*'],
      },
      files,
    );
    return { name: 'cargo', prepare, install, test, check: 'cargo test' };
  },
};
