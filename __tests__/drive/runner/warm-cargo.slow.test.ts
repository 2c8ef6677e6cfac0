// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { expect } from '@jest/globals';
import { toolchainEnv } from '../../sandbox/open-test-shell.js';
import { command, driveProject } from '../../support/drive.js';
import { createRepo } from '../../support/repo.js';
import { tempDir } from '../../support/temp-dir.js';
import { testWith } from '../../support/tools.js';

const manifest = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;

testWith('bwrap', 'cargo')(
  "a later step compiles the project's own crates as they now are, and no dependency",
  async () => {
    const far = createRepo({ 'Cargo.toml': manifest('far'), 'src/lib.rs': '' });
    const files = {
      '.gitignore': '/target\n',
      'Cargo.toml': `${manifest('app')}[dependencies]\nfar = { git = "${far.url}" }\nnear = { path = "near" }\n`,
      'src/lib.rs': '',
      'near/Cargo.toml': manifest('near'),
      'near/src/lib.rs': '',
    };
    const steps = [
      command('edit', 'echo "// edited" > near/src/lib.rs'),
      command('build', 'cargo test --no-run 2>&1 | grep -o "Compiling [a-z]*"', { dependsOn: ['edit'] }),
    ];
    const sandbox = { isolation: 'bubblewrap', workspace: 'per-step', readable: [far.dir] };
    const { drive } = driveProject(steps, { files, sandbox, prepare: [{ name: 'all', usual: true }] });
    const { report, steps: ran } = await drive(undefined, { ...toolchainEnv(), XDG_CACHE_HOME: tempDir() });
    expect([report.reason, ran.build.output.trim()]).toEqual([null, 'Compiling near\nCompiling app']);
  },
  120_000,
);
