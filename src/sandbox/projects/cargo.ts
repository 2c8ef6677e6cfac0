import { preparationsOf } from './install.js';
import type { Ecosystem } from './project.js';

export const cargo: Ecosystem = {
  reads: () => ['Cargo.toml'],
  tests: /(^|\/)tests?(\/.*)?\.rs$/,
  find(files) {
    const manifest = files.text('Cargo.toml');
    const [isPackage, isWorkspace] = [/^\[package\]/m.test(manifest), /^\[workspace[.\]]/m.test(manifest)];
    if (!isPackage && !isWorkspace) return null;
    // Cargo cannot work without a lock file. The one that it writes here keeps the tests from asking the registry.
    const install = files.has('Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch';
    const prepare = preparationsOf(
      {
        name: 'cargo',
        exports: { CARGO_HOME: '$BUILD_DIR/cargo' },
        dependencies: [install],
        inputs: ['**/Cargo.toml', 'Cargo.lock', '.cargo/config*', 'rust-toolchain*'],
      },
      files,
    );
    // Left to itself, Cargo tests only the package at the root.
    const leavesOutMembers = isPackage && isWorkspace && !/^default-members\b/m.test(manifest);
    const test = leavesOutMembers ? 'cargo test --workspace' : 'cargo test';
    return { name: 'cargo', prepare, install, test, check: 'cargo test' };
  },
};
