// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { command, driveProject } from '../../support/drive.js';
import { tempDir } from '../../support/temp-dir.js';
import { slowTestWith } from '../../support/tools.js';

const review = { name: 'review', type: 'review', prove: true, model: 'none', dependsOn: ['build'] };
const files = {
  '.review-swarm/config.yaml': 'prove: { test: bash check.sh, prepare: [] }\n',
  'check.sh': 'echo "The answer is $(cat answer)"; [ "$(cat answer)" = 42 ]\n',
  answer: '42\n',
};

slowTestWith('bwrap')('the builder is given the reproduction', async () => {
  const build = `if [ -z "\${DRIVE_FEEDBACK:-}" ]; then echo 41 > answer; else
    echo "$DRIVE_FEEDBACK" > "$OUTSIDE/told"; echo 42 > answer; echo done > notes.txt; fi`;
  const steps = [command('build', build), { ...review, onFailure: { backTo: 'build' } }];
  const { drive, word } = driveProject(steps, { files });
  const ended = await drive();
  expect(word('told')).toMatch(/failing-test[^]*Run:\nbash check.sh\n\nThe end of its output:\nThe answer is 41/);
  expect(ended.steps.review.output).toContain('Ran `bash check.sh`.');
  expect(ended.code).toBe(0);
});

test('with no isolation, the run is refused before its first step', async () => {
  const bin = tempDir();
  writeFileSync(join(bin, 'refuse'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  symlinkSync('refuse', join(bin, 'bwrap'));
  const { drive, word } = driveProject([command('build', 'touch "$OUTSIDE/paid"'), review], { files });
  const { code, stdout, stderr } = await drive(undefined, { PATH: `${bin}:${process.env.PATH}` });
  expect(stdout + stderr).toContain("Proving runs the change's code, which needs a sandbox.");
  expect(word('paid')).toBeNull();
  expect(code).toBe(2);
});

test('its exported job sets up bubblewrap, though the other steps have no isolation', async () => {
  const { text } = driveProject([command('build', 'true'), review], { files });
  const { jobs } = parse((await text(['export', 'drive.yaml', '--out', '-'])).stdout);
  const isolated = Object.keys(jobs).filter((name) => JSON.stringify(jobs[name]).includes('bwrap'));
  expect(isolated).toEqual(['step-review']);
});
