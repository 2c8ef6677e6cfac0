// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from '@jest/globals';
import { KEPT_CHARACTERS } from '../../src/sandbox/shell.js';
import { StepFailure } from '../../src/sandbox/step-failure.js';
import { TestRepo, createRepo } from '../support/repo.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { testWith } from '../support/tools.js';
import { TOOLS_OF, openTestShell, signal, toolchainEnv } from './open-test-shell.js';

describe.each(['none', 'bubblewrap'])('%s', (kind) => {
  const check = testWith(...TOOLS_OF[kind]);

  check('streams are real pipes, and are logged', async () => {
    const { sh } = await openTestShell(kind);
    let logged = '';
    const options = { input: 'é\n', log: (text) => (logged += text) };
    const result = await sh('cat /dev/stdin >/dev/stdout; echo oops >/dev/stderr; exit 3', options);
    expect(result).toEqual({ code: 3, stdout: 'é\n', stderr: 'oops\n' });
    expect(logged.split('\n').sort()).toEqual(['', 'oops', 'é']);
    expect((await sh('true', { input: 'unread'.repeat(500_000) })).code).toBe(0);
  });

  check('the environment is scrubbed, and has private folders', async () => {
    const runnerEnv = cleanEnv({ GITHUB_TOKEN: 'a', LANG: 'C', https_proxy: 'http://me:pw@proxy.invalid' });
    const { exec, scratchDir, buildDir } = await openTestShell(kind, { runnerEnv, env: { A: 'setup', B: 'setup' } });
    const printing = ['node', '-p', 'JSON.stringify(process.env)'];
    const seen = JSON.parse((await exec(printing, { signal, env: { B: "it's\n$own" } })).stdout);
    const folders = { HOME: join(scratchDir, 'home'), TMPDIR: join(scratchDir, 'tmp'), BUILD_DIR: buildDir };
    expect(seen).toMatchObject({ A: 'setup', B: "it's\n$own", LANG: 'C', ...folders });
    expect([seen.GITHUB_TOKEN, seen.https_proxy]).toEqual([undefined, undefined]);
  });

  check('a signal and a missing program are failures of the command', async () => {
    const { sh, exec } = await openTestShell(kind);
    expect(await sh('kill -KILL $$')).toEqual({ code: 137, stdout: '', stderr: '' });
    expect((await sh('kill -TERM 0')).code).toBe(143);
    const missing = await exec(['no-such-program'], { signal });
    expect(missing).toMatchObject({ code: 127, stderr: expect.stringContaining('no-such-program') });
  });

  check("a step's PATH does not break its supervisor", async () => {
    const { exec } = await openTestShell(kind);
    const result = await exec(['/bin/sh', '-c', 'echo hi'], { signal, env: { PATH: '/nowhere' } });
    expect(result).toMatchObject({ code: 0, stdout: 'hi\n' });
  });

  check('of long output, the end is kept and all is logged', async () => {
    const { sh } = await openTestShell(kind);
    let size = 0;
    const { stdout } = await sh('yes | head -c 20000000; echo end', { log: (text) => (size += text.length) });
    expect([stdout.length, stdout.slice(-6), size]).toEqual([KEPT_CHARACTERS, 'y\nend\n', 20_000_004]);
  });

  check('what cannot be started is a StepFailure', async () => {
    const { sh, workspace } = await openTestShell(kind);
    mkdirSync(join(workspace, 'sub'));
    symlinkSync(tempDir(), join(workspace, 'out'));
    expect((await sh('pwd', { cwd: 'sub' })).stdout).toBe(`${workspace}/sub\n`);
    await expect(sh('pwd', { cwd: 'gone' })).rejects.toThrow('no folder "gone"');
    await expect(sh('pwd', { cwd: 'out' })).rejects.toThrow('leads outside');
    await expect(sh('true', { env: { A: 'a\0b' } })).rejects.toThrow(StepFailure);
    await expect(sh(`: ${'x'.repeat(3_000_000)}`)).rejects.toThrow('too long');
  });

  check('git can commit', async () => {
    const { sh } = await openTestShell(kind, { workspace: createRepo().dir });
    const { stdout } = await sh('echo a >a && git add a && git commit -qm A && git log -1 --format=%an');
    expect(stdout).toBe('review-swarm\n');
  });

  check('names resolve, and certificates are trusted as on the host', async () => {
    const { exec } = await openTestShell(kind);
    const code = `dns.promises.lookup('localhost', 4).then(({ address }) =>
      console.log(address, fs.existsSync('/etc/ssl/certs/ca-certificates.crt')))`;
    const { stdout } = await exec(['node', '-e', code], { signal });
    expect(stdout).toBe(`127.0.0.1 ${existsSync('/etc/ssl/certs/ca-certificates.crt')}\n`);
  });

  const withToolchain = (tool) => testWith(...TOOLS_OF[kind], tool);

  withToolchain('cargo')('cargo builds into $BUILD_DIR', async () => {
    const { sh, workspace } = await openTestShell(kind, { runnerEnv: toolchainEnv() });
    new TestRepo(workspace).write({
      'Cargo.toml': '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/main.rs': 'fn main() { println!("{}", 6 * 7); }\n',
    });
    const result = await sh('cargo build -q --offline --target-dir "$BUILD_DIR" && "$BUILD_DIR/debug/sum"');
    expect(result).toMatchObject({ code: 0, stdout: '42\n' });
  });

  withToolchain('python3')('python loads its native modules', async () => {
    const { sh } = await openTestShell(kind, { runnerEnv: toolchainEnv() });
    expect(await sh('python3 -c "import ssl, sqlite3; print(6 * 7)"')).toMatchObject({ code: 0, stdout: '42\n' });
  });
});
