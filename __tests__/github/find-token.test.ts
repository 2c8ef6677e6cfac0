import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { findToken } from '../../src/github/account.js';
import { tempDir } from '../support/temp-dir.js';

/** An environment whose only program is a `gh` that runs `script`. */
function withGh(script, extra = {}) {
  const PATH = tempDir();
  writeFileSync(join(PATH, 'gh'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH, ...extra };
}

test('GITHUB_TOKEN wins over GH_TOKEN, which wins over gh', async () => {
  expect(await findToken(withGh('echo gh', { GITHUB_TOKEN: 'one\n', GH_TOKEN: 'two' }))).toBe('one');
  expect(await findToken(withGh('echo gh', { GITHUB_TOKEN: '', GH_TOKEN: 'two' }))).toBe('two');
});

test('gh is asked for the login of the host that will receive it', async () => {
  const enterprise = { GITHUB_API_URL: 'https://git.acme.test/api/v3' };
  expect(await findToken(withGh('echo "$*"'))).toBe('auth token --hostname github.com');
  expect(await findToken(withGh('echo "$*"', enterprise))).toBe('auth token --hostname git.acme.test');
});

test('a gh that is logged out, or absent, means anonymous', async () => {
  expect(await findToken(withGh('echo "no oauth token"; exit 1'))).toBeNull();
  expect(await findToken({ PATH: tempDir() })).toBeNull();
});
