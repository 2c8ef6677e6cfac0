// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
// Every limit is lowered, and every runaway stops by itself soon after it: none of these can harm the machine.
import { readdirSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { afterEach, expect, jest, test } from '@jest/globals';
import { DiskWatch } from '../../src/sandbox/isolation/disk-watch.js';
import { COMMAND_LIMITS } from '../../src/sandbox/isolation/limits.js';
import { tempDir } from '../support/temp-dir.js';
import { testWith } from '../support/tools.js';
import { openTestShell, signal } from './open-test-shell.js';

const MiB = 1024 ** 2;
const check = testWith('bwrap');
const percentOf = (bytes) => (100 * bytes) / Math.min(totalmem(), process.constrainedMemory() || Infinity);
const lower = (limits) =>
  Object.entries(limits).map((entry) => jest.replaceProperty<any, any>(COMMAND_LIMITS, ...entry));
afterEach(() => void jest.restoreAllMocks());

/** Over several checks, since what other programs free in the meantime hides as much from one of them. */
const slowly = (step) => `for i in {1..30}; do ${step}; sleep 0.1; done`;
const DISK = /^It wrote \d+ MiB to its folders, and the limit is 4 MiB\.$/;
const TEMPORARY = /^It put 16 MiB in \/tmp, \/var\/tmp and \/dev\/shm, and the limit is 15 MiB/;

for (const [name, limits, script, message] of <any[]>[
  ['output', { outputBytes: MiB }, 'yes | head -c 700k; yes | head -c 700k >&2', /^It printed more than .* 1 MiB\.$/],
  [
    'processes, even in sessions of their own',
    { processes: 30 },
    'for i in {1..40}; do (setsid sleep 60 &); done',
    /^It had \d+ processes at once, and the limit is 30\.$/,
  ],
  ['one file', { writtenBytes: 4 * MiB }, slowly('head -c 1M /dev/zero >>big'), DISK],
  ['the home folder', { writtenBytes: 4 * MiB }, slowly('mkdir ~/$i; head -c 1M /dev/zero >~/$i/part'), DISK],
  ['empty files', { writtenFiles: 200 }, slowly('touch "$BUILD_DIR"/$i-{1..50}'), /files to its .* is 200 files\.$/],
  ...['/tmp', '/var/tmp', '/dev/shm'].map((folder) => [
    folder,
    { temporaryPercent: percentOf(15.5 * MiB - 1024) },
    `head -c 16M /dev/zero >${folder}/big`,
    TEMPORARY,
  ]),
  [
    'memory',
    { memoryPercent: percentOf(20 * MiB) },
    'printf -v held "%30000000s" ""',
    /^It used \d+ MiB of memory, and the limit is 20 MiB/,
  ],
]) {
  check(`a command is ended with the cause: ${name}`, async () => {
    const { sh } = await openTestShell('bubblewrap');
    lower(limits);
    await expect(sh(`${script}; sleep 60; echo late`, { limited: true })).rejects.toMatchObject({
      name: 'LimitExceeded',
      message: expect.stringMatching(message),
    });
  });
}

check('what filled the disk is removed, and what was there before or lies behind a link is not', async () => {
  const { sh, workspace } = await openTestShell('bubblewrap');
  const outside = tempDir();
  await sh('echo old >kept');
  lower({ writtenBytes: 4 * MiB });
  const log = () => writeFileSync(join(outside, 'new'), '');
  const script = `ln -s ${outside} link; echo linked; ${slowly('head -c 1M /dev/zero >>big')}`;
  await expect(sh(script, { limited: true, log })).rejects.toThrow(DISK);
  expect([readdirSync(workspace), readdirSync(outside)]).toEqual([['kept'], ['new']]);
});

check("neither other programs' use nor earlier commands' counts, and an unlimited command has no limit", async () => {
  const { sh } = await openTestShell('bubblewrap');
  const other = await openTestShell('bubblewrap');
  lower({ writtenBytes: 4 * MiB, processes: 15, temporaryPercent: percentOf(4 * MiB) });
  await sh('head -c 8M /dev/zero >installed');
  const busy = other.sh('for i in {1..30}; do sleep 2 & done; head -c 16M /dev/zero | tee big >/tmp/big; wait');
  const script = 'sleep 1.5; ln installed linked; echo ok; exit 3';
  expect(await sh(script, { limited: true })).toEqual({ code: 3, stdout: 'ok\n', stderr: '' });
  expect((await busy).code).toBe(0);
});

check('the kernel backs the watcher up', async () => {
  const { sh } = await openTestShell('bubblewrap');
  lower({ threads: 3000 });
  expect((await sh('ulimit -u; cat /proc/self/oom_score_adj', { limited: true })).stdout).toBe('3000\n1000\n');
});

test.each([
  ['its own doing', 12, 4, /^LimitExceeded: It wrote 8 MiB .* room for only 4 MiB more\.$/],
  ["other programs' doing", 5000, 4, /^UserError: .* only 8 MiB\. Free some space/],
  ['so from the start', 4, 3, /^fine$/],
  ['so from the start, and then halved', 4, 1, /^LimitExceeded/],
])('a disk that is nearly full: %s', async (_, before, after, outcome) => {
  const folder = tempDir();
  lower({ freeBytes: 5 * MiB });
  const free = [before, after];
  const watch = new DiskWatch([folder], () => ({ bytes: free.shift() * MiB, files: 0 }));
  // A file's clock is coarser than this process's.
  await delay(50);
  writeFileSync(join(folder, 'big'), Buffer.alloc(8 * MiB, 1));
  const result = await Promise.resolve()
    .then(() => watch.checkFree())
    .catch((alarm) => watch.settle(alarm, signal));
  expect(result ? `${result.name}: ${result.message}` : 'fine').toMatch(outcome);
});
