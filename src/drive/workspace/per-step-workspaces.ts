import { mergeWork } from '../../git/index.js';
import { Preparer, StepFailure, Workspace } from '../../sandbox/index.js';
import { listSome } from '../../system/index.js';
import type { SandboxRequest } from './step-sandbox.js';
import { type WorkspaceContext, type WorkspaceMode, prepareUnderWork, sandboxOf } from './workspace-mode.js';

interface Ready {
  workspace: Workspace;
  preparer: Preparer;
}

/** A new clone for each step. */
export function perStepWorkspaces(context: WorkspaceContext): WorkspaceMode {
  let opened = 0;
  /** A sandbox that was made only to try the preparations. A step that asks for the same files can take it over. */
  let spare: { key: string; ready: Ready } | null = null;

  async function create(request: SandboxRequest): Promise<Ready> {
    const { start, from, log, signal } = request;
    const workspace = new Workspace(context.store, context.newPath());
    try {
      await workspace.create(context.source, start, from);
      const preparer = await Preparer.open(context.prepare, workspace, await context.openShell(workspace), request);
      const again = (): Promise<void> => preparer.run({ log, signal, cache: null });
      await preparer
        .run({ log, signal, cache: from === context.base ? 'repository' : 'run' })
        .catch((error: unknown) => prepareUnderWork(error, workspace, request, again));
      return { workspace, preparer };
    } catch (error) {
      context.discard(workspace.dir);
      throw error;
    }
  }

  function discard({ workspace, preparer }: Ready): void {
    for (const dir of [workspace.dir, preparer.shell.scratchDir]) context.discard(dir);
  }

  function setAside(request: SandboxRequest, ready: Ready): void {
    if (spare) discard(spare.ready);
    spare = { key: keyOf(request), ready };
  }

  return {
    async open(request) {
      let untouched = opened++ === 0;
      const handed = spare?.key === keyOf(request) ? spare.ready : null;
      if (handed) spare = null;
      handed?.preparer.logReady(request.log, true);
      const ready = handed ?? (await create(request));
      const { workspace, preparer } = ready;
      return sandboxOf(context, workspace, preparer.shell, request, {
        used: () => void (untouched = false),
        async refresh(log, signal) {
          await workspace.redo();
          await preparer.run({ log, signal, cache: null });
        },
        async prepareNext(work, log, signal) {
          const next = { ...request, start: work, from: work, log, signal };
          setAside(next, await create(next));
        },
        snapshot: (take) => take(),
        close: () => (untouched ? setAside(request, ready) : discard(ready)),
      });
    },

    async join(onto, commit, message) {
      const merge = await mergeWork(context.store, onto, commit, message);
      if ('commit' in merge) return merge.commit;
      throw new StepFailure(
        `The work of parallel steps conflicts in ${listSome(merge.conflicts, 20)}. ` +
          'Order the steps with `dependsOn`, or have them change different files.',
      );
    },
  };
}

function keyOf({ start, from, prepare }: SandboxRequest): string {
  return JSON.stringify([start, from, prepare]);
}
