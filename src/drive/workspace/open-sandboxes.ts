import { mkdir, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import {
  type Clone,
  completeCommit,
  keepCommit,
  openSourceRepository,
  openWorkStore,
  workRef,
} from '../../git/index.js';
import {
  BuildCache,
  type Isolation,
  type PrepareHooks,
  StepFailure,
  buildCacheDir,
  makeRunFolder,
  makeTempRoot,
  removeFolder,
  resolveVariables,
} from '../../sandbox/index.js';
import type { Environment } from '../../system/index.js';
import type { BuiltImages } from '../actions/action.js';
import { runAction } from '../actions/run-action.js';
import type { Workflow } from '../schema/workflow.js';
import { fillCommand, fillParams, fillText } from '../templates/fill-templates.js';
import { takeHostPorts } from './host-ports.js';
import { perStepWorkspaces } from './per-step-workspaces.js';
import { RECORD_FILE, SharedWorkspace, newFolderName, readSharedRecord } from './shared-workspace.js';
import type { RunSandboxes } from './step-sandbox.js';
import { servicesNamed } from './step-services.js';
import { type WorkspaceContext, asStepFailure } from './workspace-mode.js';

interface SandboxesOptions {
  clone: Clone;
  /** The repository's `review-swarm/` folder. */
  stateDir: string;
  runId: string;
  base: string;
  workflow: Workflow;
  isolation: Isolation;

  images: BuiltImages;
  env: Environment;
}

/** The caller holds the run's lock: whatever an earlier process left of this run is taken over or removed. */
export async function openSandboxes(options: SandboxesOptions): Promise<RunSandboxes> {
  const { clone, stateDir, runId, base, workflow, isolation, env } = options;
  await completeCommit(clone, base);
  const runDir = await makeRunFolder(clone, env, runId);
  const [record, leftovers] = await Promise.all([readSharedRecord(runDir), readdir(runDir)]);
  const ownDir = join(runDir, newFolderName());
  const [tempRoot, source, store] = await Promise.all([
    makeTempRoot(runDir, env),
    openSourceRepository(clone, join(ownDir, 'template')),
    openWorkStore(clone, join(ownDir, 'git')),
    // The workspaces borrow the base's objects, and the user may move the branch that holds them.
    keepCommit(clone, workRef(runId, 'base'), base),
  ]);

  const trash = openTrash(env);
  /** Each `$TMPDIR`, by the scratch folder with which it is removed. */
  const tempDirs = new Map<string, string>();
  const discard = (path: string): void => [path, tempDirs.get(path) ?? []].flat().forEach(trash.discard);
  for (const name of leftovers) if (name !== RECORD_FILE && name !== record?.folder) discard(join(runDir, name));

  let paths = 0;
  const newPath = (): string => join(ownDir, String(++paths));
  const variables = resolveVariables(workflow.sandbox.env, env);
  const cache = new BuildCache(buildCacheDir(stateDir), runId, env);
  const context: WorkspaceContext = {
    base,
    source,
    store,
    isolation,
    prepare: {
      preparations: workflow.prepare,
      hooks: prepareHooks(options),
      env,
      cache,
      setting: { variables, isolation: isolation.kind },
    },
    runDir,
    newPath,
    discard,
    services: (names, log) => servicesNamed(names, log, { ...options, newPath, tempRoot }),
    async openShell({ root, buildDir }) {
      const scratchDir = newPath();
      await mkdir(scratchDir, { mode: 0o700 });
      const tempDir = tempRoot === null ? join(scratchDir, 'tmp') : join(tempRoot, basename(scratchDir));
      tempDirs.set(scratchDir, tempDir);
      const readable = [...source.objectDirs, ...workflow.sandbox.readable];
      return isolation.shell({ workspace: root, buildDir, scratchDir, tempDir, readable, env: variables });
    },
  };
  const shared = workflow.sandbox.workspace === 'shared';
  const workspaces = shared ? new SharedWorkspace(context, record) : perStepWorkspaces(context);
  const open: RunSandboxes['open'] = async (request) => {
    // After a resume, or a move to a newer base, the files may be of a commit that was never checked out here.
    await completeCommit(clone, request.from);
    const { services, log, signal } = request;
    if (!services?.network || services.names.length === 0) return workspaces.open(request);
    // The turn comes first. A step that waited with a shared workspace open would keep the other from preparing it.
    const release = await takeHostPorts(stateDir, log, signal);
    try {
      const sandbox = await workspaces.open(request);
      return { ...sandbox, close: () => sandbox.close().finally(release) };
    } catch (error) {
      release();
      throw error;
    }
  };

  return {
    open: (request) => asStepFailure('Cannot make a workspace', () => open(request), request.signal),
    join: (onto, commit, message) => asStepFailure('Cannot add the work', () => workspaces.join(onto, commit, message)),
    keep: (label, commit) =>
      asStepFailure('Cannot keep the work', () => keepCommit(clone, workRef(runId, label), commit)),
    squash: (tree, parent, message, at) => store.commit(tree, [parent], message, at),
    close: (resumable) => trash.close([shared && resumable ? ownDir : runDir, tempRoot ?? []].flat()),
  };
}

function prepareHooks({ workflow, images, env }: SandboxesOptions): PrepareHooks {
  const values = new Map(Object.entries(workflow.vars));
  return {
    isResumable: true,
    fillText: (text) => fillText(text, values),
    fillCommand: (command) => fillCommand(command, values),
    fillParams: (params) => fillParams(params, values),
    async runAction(call, place) {
      const { stop } = await runAction(call, { ...place, policy: workflow.policy, images, env });
      if (stop) throw new StepFailure(`It stopped the run: ${stop.reason}`);
    },
  };
}

interface Trash {
  discard: (path: string) => void;
  /** Removes what is still waiting, and then `last`. */
  close(last: readonly string[]): Promise<void>;
}

/** Folders are gathered for this long and removed together, so that removal does not slow the start of every step. */
const GATHER_MS = 1000;

/** Removes folders in the background. */
function openTrash(env: Environment): Trash {
  const inTurn = pLimit(1);
  const waiting: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  const empty = (): Promise<void> => {
    clearTimeout(timer);
    const paths = waiting.splice(0);
    return inTurn(() => removeFolder(paths, env));
  };
  return {
    discard(path) {
      if (waiting.push(path) === 1) timer = setTimeout(() => void empty(), GATHER_MS).unref();
    },
    close(last) {
      waiting.push(...last);
      return empty();
    },
  };
}
