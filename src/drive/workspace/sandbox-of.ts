import type { Log, Shell } from '../../sandbox/shell.js';
import type { Workspace } from '../../sandbox/workspace.js';
import { asStepFailure } from './as-step-failure.js';
import type { WorkspaceContext } from './run-context.js';
import type { SandboxRequest, StepSandbox } from './step-sandbox.js';

/** What differs between a shared workspace and a step's own. */
export interface SandboxHooks {
  /** Before each command, refresh and snapshot. */
  used(): void;
  refresh(log: Log, signal: AbortSignal): Promise<void>;
  /** Where the next step has this same workspace, `refresh` does for it. */
  prepareNext?(work: string, log: Log, signal: AbortSignal): Promise<void>;
  snapshot(take: () => Promise<string>): Promise<string>;
  close(): void;
}

export function sandboxOf(
  { store }: WorkspaceContext,
  workspace: Workspace,
  shell: Shell,
  { name, start }: SandboxRequest,
  hooks: SandboxHooks,
): StepSandbox {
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
    snapshot(message) {
      use();
      return asStepFailure(`Cannot commit the work of step "${name}"`, () => hooks.snapshot(() => commit(message)));
    },
    async close() {
      if (!closed) hooks.close();
      closed = true;
    },
  };
}
