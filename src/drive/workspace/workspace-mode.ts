import type { SourceRepository, WorkStore } from '../../git/index.js';
import {
  type Isolation,
  type Log,
  type PrepareContext,
  type Service,
  type Shell,
  StepFailure,
  Workspace,
  removeFolder,
  withServices,
} from '../../sandbox/index.js';
import { UserError, codeOf, messageOf } from '../../system/index.js';
import type { SandboxRequest, StepSandbox } from './step-sandbox.js';

/** What the sandboxes of one run have in common. */
export interface WorkspaceContext {
  base: string;
  source: SourceRepository;
  store: WorkStore;
  isolation: Isolation;
  prepare: PrepareContext;
  /** Lasts across resumes. */
  runDir: string;
  /** A path for a folder that lasts no longer than this process. */
  newPath(): string;
  /** A shell with a scratch folder of its own. */
  openShell(workspace: Workspace): Promise<Shell>;
  services(names: readonly string[], log: Log): Service[];
  /** Removes a folder while the run goes on. */
  discard(path: string): void;
}

/** One value of `sandbox.workspace`: a clone for each step, or one for the whole run. */
export interface WorkspaceMode {
  open(request: SandboxRequest): Promise<StepSandbox>;
  join(onto: string, commit: string, message: string): Promise<string>;
}

/** What differs between a shared workspace and a step's own. */
interface SandboxHooks {
  /** Before each command, refresh and snapshot. */
  used(): void;
  refresh(log: Log, signal: AbortSignal): Promise<void>;
  /** Left out where the next step has this same workspace: `refresh` is then used. */
  prepareNext?(work: string, log: Log, signal: AbortSignal): Promise<void>;
  snapshot(take: () => Promise<string>): Promise<string>;
  close(): void;
}

/** The sandbox that a step is given, over a workspace that is ready. */
export function sandboxOf(
  context: WorkspaceContext,
  workspace: Workspace,
  shell: Shell,
  { name, start, services: { names, network } = { names: [], network: true } }: SandboxRequest,
  hooks: SandboxHooks,
): StepSandbox {
  const { store } = context;
  let closed = false;
  let last = { tree: '', message: '', commit: start };
  const use = (): void => {
    hooks.used();
    workspace.touch();
  };

  async function commit(message: string): Promise<string> {
    const [tree, startTree] = await Promise.all([workspace.work(), store.treeOf(start)]);
    if (tree === startTree) return start;
    if (tree !== last.tree || message !== last.message) {
      last = { tree, message, commit: await store.commit(tree, [start], message) };
    }
    return last.commit;
  }

  function snapshot(message: string): Promise<string> {
    use();
    return asStepFailure(`Cannot commit the work of step "${name}"`, () => hooks.snapshot(() => commit(message)));
  }

  return {
    workspace: shell.workspace,
    buildDir: shell.buildDir,
    scratchDir: shell.scratchDir,
    exec(argv, options) {
      use();
      return shell.exec(argv, options);
    },
    refresh(log, signal) {
      use();
      return asStepFailure(`Cannot prepare step "${name}" again`, () => hooks.refresh(log, signal), signal);
    },
    prepareNext(work, log, signal) {
      use();
      const prepare = (): Promise<void> => hooks.prepareNext?.(work, log, signal) ?? hooks.refresh(log, signal);
      return asStepFailure(`Cannot prepare the work of step "${name}"`, prepare, signal);
    },
    snapshot,
    putBack(from) {
      use();
      return asStepFailure(`Cannot put back the files of step "${name}"`, () => workspace.putBack(from));
    },
    withCopy: async (work) => withNewClone(context, start, await snapshot('deliberation'), work),
    async withServices(log, signal, work) {
      try {
        const setting = { shell, isolation: context.isolation, network, log, signal };
        return await withServices(context.services(names, log), setting, work);
      } finally {
        // A service may have written to the files since they were last read.
        if (names.length > 0) use();
      }
    },
    async close() {
      if (!closed) hooks.close();
      closed = true;
    },
  };
}

async function withNewClone<Result>(
  context: WorkspaceContext,
  start: string,
  from: string,
  use: (shell: Shell) => Promise<Result>,
): Promise<Result> {
  const { lacking } = context.isolation;
  if (lacking) throw new StepFailure(`An agent does not run without isolation. ${lacking}`);
  const workspace = new Workspace(context.store, context.newPath());
  let shell: Shell | undefined;
  try {
    await workspace.create(context.source, start, from);
    shell = await context.openShell(workspace);
    return await use(shell);
  } finally {
    await removeFolder([workspace.dir, shell?.scratchDir ?? []].flat(), context.prepare.env);
    // Its `$TMPDIR` goes with it.
    if (shell) context.discard(shell.scratchDir);
  }
}

/**
 * Recovers when preparation fails on the files of an earlier attempt, which happens after a resume if that attempt
 * broke the build. It prepares the step's starting commit instead, and puts the attempt's work back on top.
 */
export async function prepareUnderWork(
  error: unknown,
  workspace: Workspace,
  { start, from, log, signal }: SandboxRequest,
  prepare: () => Promise<void>,
): Promise<void> {
  if (from === start || signal.aborted || !(error instanceof StepFailure)) throw error;
  log("prepare: that failed on the last attempt's work, so it is done without that work\n");
  await workspace.putBack(start);
  await prepare();
  await workspace.putBack(from);
}

/** What git or the disk refuses fails the step. Interruptions and the runner's own faults pass through. */
export async function asStepFailure<T>(what: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof StepFailure || (signal?.aborted && error === signal.reason)) throw error;
    if (!(error instanceof UserError) && codeOf(error) === undefined) throw error;
    throw new StepFailure(`${what}: ${messageOf(error)}`, { cause: error });
  }
}
