import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { findClone } from '../../src/git/clone.js';
import { openRepository } from '../../src/git/repository.js';
import { openSourceRepository } from '../../src/git/work/source-repository.js';
import { openWorkStore } from '../../src/git/work/work-store.js';
import { chooseIsolation } from '../../src/sandbox/isolation/choose-isolation.js';
import { BuildCache } from '../../src/sandbox/prepare/build-cache.js';
import { NO_HOOKS } from '../../src/sandbox/prepare/preparation.js';
import { Preparer } from '../../src/sandbox/prepare/preparer.js';
import { bashCommand } from '../../src/sandbox/shell.js';
import { findProject } from '../../src/sandbox/projects/find-project.js';
import { Workspace } from '../../src/sandbox/workspace.js';
import { createRepo } from '../support/repo.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';

const signal = new AbortController().signal;
const DEFAULTS = { inputs: [], produces: [], exports: {}, env: {}, network: true, timeoutMs: null };

async function prepared(clone, head, preparation) {
  const [dir, env] = [tempDir(), cleanEnv()];
  const source = await openSourceRepository(clone, join(dir, 'template'));
  const workspace = new Workspace(await openWorkStore(clone, join(dir, 'git')), join(dir, 'clone'));
  await workspace.create(source, head, head);
  const isolation = await chooseIsolation('none', env, signal);
  const folders = { workspace: workspace.root, buildDir: workspace.buildDir, scratchDir: join(dir, 'scratch') };
  const shell = await isolation.shell({ ...folders, readable: source.objectDirs, env: {} });
  const context = {
    preparations: [{ name: 'set-up', ...DEFAULTS, ...preparation }],
    hooks: NO_HOOKS,
    env,
    cache: new BuildCache(join(dir, 'cache'), 'review', env),
    setting: { variables: {}, isolation: isolation.kind },
  };
  const preparer = await Preparer.open(context, workspace, shell, { prepare: ['set-up'], signal });
  await preparer.run({ log: () => undefined, signal, cache: null });
  return preparer.shell;
}

test('a commit is cloned, prepared and run with no workflow, where braces are plain text and actions are refused', async () => {
  const repo = createRepo({ Makefile: 'test:\n\ttrue\n' });
  const head = repo.git('rev-parse', 'HEAD');
  const clone = await findClone(repo.dir, cleanEnv(), signal);
  expect(await findProject(await openRepository({ clone, env: cleanEnv(), signal }), head)).toMatchObject({
    test: 'make test',
  });

  const work = { command: 'echo {{name}} > "$BUILD_DIR/made"' };
  const shell = await prepared(clone, head, { work, exports: { MADE: '$BUILD_DIR/made' } });
  expect((await shell.exec(bashCommand('ls; cat "$MADE"'), { signal })).stdout).toBe('Makefile\n{{name}}\n');

  const action = { type: 'fs.chmod', params: {} };
  await expect(prepared(clone, head, { work: { action } })).rejects.toThrow('only a workflow can run');
});
