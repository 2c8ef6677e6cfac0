import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';

export default function globalSetup({ rootDir }) {
  // Node starts a process by fork, which copies the worker's page tables. With huge pages, that takes half the time.
  process.env.GLIBC_TUNABLES ??= 'glibc.malloc.hugetlb=1';

  // All test files of this run share one bundle, in this folder.
  mkdirSync(join(rootDir, '.cache'), { recursive: true });
  const dir = mkdtempSync(join(rootDir, '.cache/test-run-'));
  process.env.REVIEW_SWARM_TEST_RUN_DIR = dir;
  process.once('exit', () => rmSync(dir, { recursive: true, force: true }));
}
