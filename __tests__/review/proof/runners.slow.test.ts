// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
// Each runner, for real: these depend on how it loads a reporter, and on what it prints.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { createRepo } from '../../support/repo.js';
import { tempDir } from '../../support/temp-dir.js';
import { testWith } from '../../support/tools.js';
import { config, prove } from './shop.js';

const PYTHON = { 'price.py': 'def total(a, b):\n    return a + b\n' };
const RUNNERS = {
  pytest: {
    test: '/usr/bin/python3 -m pytest -q',
    files: {
      ...PYTHON,
      'test_price.py':
        'from price import total\n\ndef test_adds():\n    assert total(1, 2) == 3\n\ndef test_red():\n    assert False\n',
    },
  },
  python3: {
    test: 'python3 -m unittest',
    files: {
      ...PYTHON,
      'test_price.py':
        'import unittest\nfrom price import total\n\nclass Price(unittest.TestCase):\n    def test_adds(self):\n        self.assertEqual(total(1, 2), 3)\n\n    def test_red(self):\n        self.fail()\n',
    },
  },
  cargo: {
    test: 'cargo test --offline',
    files: {
      'src/lib.rs': 'pub fn total(a: i32, b: i32) -> i32 {\n    a + b\n}\n',
      'Cargo.toml': '[package]\nname = "price"\nversion = "0.1.0"\nedition = "2021"\n',
      '.gitignore': 'target\n',
      'tests/price.rs':
        '#[test]\nfn test_adds() {\n    assert_eq!(price::total(1, 2), 3);\n}\n\n#[test]\nfn test_red() {\n    panic!();\n}\n',
    },
  },
  node: {
    test: 'jest',
    files: {
      'price.js': 'exports.total = (a, b) => a + b;\n',
      'package.json': '{}',
      'price.test.js':
        "test('test_adds', () => expect(require('./price').total(1, 2)).toBe(3));\ntest('test_red', () => expect(1).toBe(2));\n",
    },
  },
};

const { PATH, PYENV_ROOT, RUSTUP_HOME } = process.env;
/** Version managers keep their toolchains under the real home. */
const toolchains = {
  HOME: homedir(),
  PYENV_ROOT,
  RUSTUP_HOME,
  PATH: `${PATH}:${join(process.cwd(), 'node_modules', '.bin')}`,
};

for (const [tool, { test, files }] of Object.entries(RUNNERS)) {
  testWith('bwrap', tool)(`\`${test}\` tells a test that the change breaks from one that was red`, async () => {
    const [[path, source]] = Object.entries(files);
    const repo = createRepo({ ...config({ test }), ...files });
    repo.commit('Subtract', { [path]: source.replace('a + b', 'a - b') });
    const { error, found, notices } = await prove(repo, { env: { ...toolchains, XDG_CACHE_HOME: tempDir() } });
    expect(error).toBeNull();
    expect(found).toMatchObject([
      { severity: 'blocker', path: Object.keys(files).at(-1), body: expect.stringContaining('test_adds') },
    ]);
    expect(notices.join()).toMatch(/Red at the base too.*test_red/);
  });
}
