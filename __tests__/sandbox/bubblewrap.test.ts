// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { hostView } from '../../src/sandbox/isolation/mounts.js';
import { isWithin } from '../../src/sandbox/paths.js';
import { findProgram } from '../../src/system/environment.js';
import { TestRepo, createRepo } from '../support/repo.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { testWith } from '../support/tools.js';
import { openTestShell } from './open-test-shell.js';

const check = testWith('bwrap');
const script = (body) => ({ executable: `#!/bin/sh\n${body}\n` });
const withPath = (folders, extra = {}) => cleanEnv({ PATH: [...folders, process.env.PATH].join(':'), ...extra });

check('writes reach only the three folders', async () => {
  const [shown, unseen] = [tempDir(), tempDir()];
  const { sh, workspace, buildDir, scratchDir } = await openTestShell('bubblewrap', { readable: [shown] });
  expect((await sh('touch a "$BUILD_DIR/a" "$TMPDIR/a"')).code).toBe(0);
  expect([workspace, buildDir, join(scratchDir, 'tmp')].every((dir) => existsSync(join(dir, 'a')))).toBe(true);
  expect((await sh(`touch ${shown}/a`)).stderr).toContain('Read-only');
  await sh(`mkdir -p ${unseen} && touch ${unseen}/a`);
  expect([readdirSync(shown), readdirSync(unseen)]).toEqual([[], []]);
  expect((await sh('grep -E "^(Cap(Eff|Bnd)|NoNewPrivs)" /proc/self/status')).stdout).toMatch(
    /^(Cap\w+\W+0+\n){2}No\w+\W+1/,
  );
});

check('toolchains under the home folder work, and nothing else of it shows', async () => {
  const home = new TestRepo(tempDir()).write({
    '.cargo/bin/rustish': script('cat "$RUSTUP_HOME/toolchains/name"'),
    '.rustup/toolchains/name': 'rust\n',
    '.nvm/versions/node/v1/include/node/node.h': '',
    '.nvm/versions/node/v1/lib/node_modules/tool/cli': script('echo nvm'),
    '.nvm/versions/node/v1/bin/nvmish': { link: '../lib/node_modules/tool/cli' },
    'conda/conda-meta/history': '',
    'conda/share/name': 'conda\n',
    'conda/bin/condaish': script('cat "${0%/*}/../share/name"'),
    '.local/share/pipx/tool/pyvenv.cfg': 'pipx\n',
    '.local/share/pipx/tool/bin/tool': script('cat "$(dirname "$(readlink -f "$0")")/../pyvenv.cfg"'),
    '.local/bin/pipxish': { link: '../share/pipx/tool/bin/tool' },
    '.local/include/node/node.h': '',
    'bin/plain': script('echo plain'),
  });
  const secrets = ['.cargo/credentials.toml', '.nvm/versions/node/v1/etc/npmrc', 'conda/.condarc', '.ssh/id_rsa'];
  home.write(Object.fromEntries([...secrets, '.local/share/keyrings/login', 'notes'].map((path) => [path, 'PRIVATE'])));
  const bins = ['.cargo/bin', '.nvm/versions/node/v1/bin', 'conda/bin', '.local/bin', 'bin', '.'];
  const runnerEnv = withPath(
    bins.map((bin) => join(home.dir, bin)),
    { HOME: home.dir },
  );
  const { sh } = await openTestShell('bubblewrap', { runnerEnv });
  expect((await sh('rustish; nvmish; condaish; pipxish; plain')).stdout).toBe('rust\nnvm\nconda\npipx\nplain\n');
  expect(await sh(`grep -rl PRIVATE ${home.dir}`)).toMatchObject({ code: 1, stdout: '' });
});

check('a repository in a folder that is shown gives its objects and not its config', async () => {
  const parent = new TestRepo(tempDir());
  const source = createRepo();
  parent.git('clone', '--quiet', source.url, 'app');
  const git = join(parent.dir, 'app/.git');
  const { sh } = await openTestShell('bubblewrap', { readable: [parent.dir, join(git, 'objects')] });
  expect((await sh(`ls -A ${git}; ls ${git}/objects`)).stdout).toBe('objects\ninfo\npack\n');
});

test('no secret of /etc, and no folder of sockets, is in the view', () => {
  const shown = hostView(withPath(['/', '/etc', '/run', '/tmp'])).filter(({ kind }) => kind === 'read');
  const closed = ['/etc/shadow', '/etc/ssh', '/etc/ssl/private', '/etc/gitconfig', '/etc/npmrc', '/run/a', '/tmp/a'];
  expect(closed.filter((path) => shown.some((mount) => isWithin(mount.path, path)))).toEqual([]);
});

check('`network: false` is enforced, and sockets of the host are out of reach', async () => {
  const socket = join(tempDir(), 'socket');
  const [tcp, unix] = [0, 1].map(() => createServer((client) => client.end('hello')));
  await Promise.all([once(tcp.listen(0, '127.0.0.1'), 'listening'), once(unix.listen(socket), 'listening')]);
  const { sh } = await openTestShell('bubblewrap');
  const dial = async (address, options = {}) =>
    (
      await sh(
        `node -e 'net.connect(${address}).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`,
        options,
      )
    ).stdout;
  const port = `${(tcp.address() as any).port}, "127.0.0.1"`;
  const answers = [await dial(port), await dial(port, { network: false }), await dial(`"${socket}"`)];
  for (const server of [tcp, unix]) server.close();
  expect(answers).toEqual(['hello', 'ECONNREFUSED\n', 'ENOENT\n']);
});

check("a step's variables are in neither bubblewrap's arguments nor its environment", async () => {
  const bin = new TestRepo(tempDir());
  const record = join(bin.dir, 'record');
  bin.write({ bwrap: script(`{ echo "$@"; env; } >${record}; exec ${findProgram('bwrap', cleanEnv())} "$@"`) });
  const { sh } = await openTestShell('bubblewrap', { runnerEnv: withPath([bin.dir]), env: { TOKEN: 'hunter2' } });
  expect((await sh('echo "$TOKEN"')).stdout).toBe('hunter2\n');
  expect(readFileSync(record, 'utf8')).toContain('--unshare-all');
  expect(readFileSync(record, 'utf8')).not.toContain('hunter2');
});

check('a sandbox that does not start is told from a command that fails', async () => {
  const { sh, buildDir } = await openTestShell('bubblewrap');
  expect((await sh('echo "bwrap: no" >&2; exit 1')).code).toBe(1);
  rmSync(buildDir, { recursive: true });
  await expect(sh('true')).rejects.toThrow(/sandbox did not start.*build/);
});
