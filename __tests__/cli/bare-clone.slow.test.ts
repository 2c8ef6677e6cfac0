import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { createRepo } from '../support/repo.js';
import { bundleDir, projectRoot, run } from '../support/run-bundle.js';
import { tempDir } from '../support/temp-dir.js';
import { hasTool } from '../support/tools.js';

/** What a clone holds, far from any node_modules. */
const clone = createRepo();
for (const name of ['package.json', 'lenses', 'scripts']) {
  cpSync(join(projectRoot, name), join(clone.dir, name), { recursive: true });
}
cpSync(bundleDir(), join(clone.dir, 'dist'), { recursive: true });
clone.commit('Add the reviewer');
clone.commit('Add code', { 'a.ts': 'export const a = 1;\n' });

const npm = (...args) =>
  run('npm', ['run', '--silent', ...args], {
    cwd: clone.dir,
    env: { TMPDIR: tempDir(), npm_config_update_notifier: 'false' },
  });

test('`npm run lens` needs no install and no key', async () => {
  const { code, stdout } = await npm('lens', '--', '--base', 'HEAD~1');
  expect(stdout.match(/\w+ lens — PASS/g)).toHaveLength(3);
  expect(stdout).toContain('🎯 review-swarm: PASSED (M:pass H:pass S:pass) · probes only');
  expect(code).toBe(0);
});

test('`npm run demo` finds what its history tells', async () => {
  const { code, stdout, stderr } = await npm('demo');
  expect(stdout.includes('+ 4 │   return total > FREE_FROM ? 0 : 5;')).toBe(hasTool('bwrap'));
  expect(stderr.includes('Left out: --prove')).toBe(!hasTool('bwrap'));
  expect(stdout).toContain('billed 212 customers twice');
  expect(stdout).toContain('maintainability/swallowed-error');
  expect(stdout).toContain('🎯 review-swarm: FAILED (M:pass H:fail S:pass) · probes only');
  expect(code).toBe(0);
});
