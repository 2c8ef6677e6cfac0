import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clone } from '../../git/find-clone.js';
import { openSourceRepository } from '../../git/work/source-repository.js';
import { keepCommit, workRef } from '../../git/work/work-refs.js';
import { openWorkStore } from '../../git/work/work-store.js';
import type { Environment } from '../../system/environment.js';
import type { RunFacts } from '../actions/action.js';
import { BuildCache } from '../prepare/build-cache.js';
import { buildCacheDir } from '../prepare/prune-build-cache.js';
import { resolveVariables } from '../sandbox/resolve-variables.js';
import type { Isolation, Sandboxes } from '../sandbox/sandbox.js';
import type { TemplateValues, Workflow } from '../workflow/workflow.js';
import { asStepFailure } from './as-step-failure.js';
import { openBin } from './open-bin.js';
import { perStepWorkspaces } from './per-step-workspaces.js';
import type { RunContext } from './run-context.js';
import { RECORD_FILE, newFolderName, readSharedRecord } from './shared-record.js';
import { SharedWorkspace } from './shared-workspace.js';
import { makeRunFolder } from './workspace-roots.js';

export interface SandboxesOptions {
  clone: Clone;
  /** The repository's `review-swarm/` folder. */
  stateDir: string;
  runId: string;
  base: string;
  workflow: Workflow;
  isolation: Isolation;
  values: TemplateValues;
  run: RunFacts;
  env: Environment;
}

/** The caller holds the run's lock: whatever an earlier process left of this run is taken over or removed. */
export async function openSandboxes(options: SandboxesOptions): Promise<Sandboxes> {
  const { clone, stateDir, runId, base, workflow, isolation, values, run, env } = options;
  const runDir = await makeRunFolder(clone, env, runId);
  const [record, leftovers] = await Promise.all([readSharedRecord(runDir), readdir(runDir)]);
  const ownDir = join(runDir, newFolderName());
  const [source, store] = await Promise.all([
    openSourceRepository(clone, join(ownDir, 'template')),
    openWorkStore(clone, join(ownDir, 'git')),
    // The workspaces borrow the base's objects, and the user may move the branch that holds them.
    keepCommit(clone, workRef(runId, 'base'), base),
  ]);

  const bin = openBin(env);
  const { discard } = bin;
  for (const name of leftovers) if (name !== RECORD_FILE && name !== record?.folder) discard(join(runDir, name));

  let paths = 0;
  const newPath = (): string => join(ownDir, String(++paths));
  const variables = resolveVariables(workflow.sandbox.env, env);
  const cache = new BuildCache(buildCacheDir(stateDir), runId, env);
  const context: RunContext = {
    base,
    source,
    store,
    prepare: { workflow, values, run, env, cache, setting: { variables, isolation: isolation.kind } },
    runDir,
    newPath,
    discard,
    async openShell({ root, buildDir }) {
      const scratchDir = newPath();
      await mkdir(scratchDir, { mode: 0o700 });
      const readable = [...source.objectDirs, ...workflow.sandbox.readable];
      return isolation.shell({ workspace: root, buildDir, scratchDir, readable, env: variables });
    },
  };
  const shared = workflow.sandbox.workspace === 'shared';
  const workspaces = shared ? new SharedWorkspace(context, record) : perStepWorkspaces(context);
  const cannotOpen = clone.partial
    ? 'Cannot make a workspace (this is a partial clone: check the commit out in full, so that git fetches its files)'
    : 'Cannot make a workspace';

  return {
    open: (request) => asStepFailure(cannotOpen, () => workspaces.open(request), request.signal),
    join: (onto, commit, message) => asStepFailure('Cannot add the work', () => workspaces.join(onto, commit, message)),
    keep: (label, commit) =>
      asStepFailure('Cannot keep the work', () => keepCommit(clone, workRef(runId, label), commit)),
    squash: (tree, parent, message, at) => store.commit(tree, [parent], message, at),
    close: (resumable) => bin.close(shared && resumable ? ownDir : runDir),
  };
}
