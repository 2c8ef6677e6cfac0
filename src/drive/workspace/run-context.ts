import type { SourceRepository } from '../../git/work/source-repository.js';
import type { WorkStore } from '../../git/work/work-store.js';
import type { PrepareContext } from '../../sandbox/prepare/preparation.js';
import type { Shell } from '../../sandbox/shell.js';
import type { Workspace } from '../../sandbox/workspace.js';
import type { SandboxRequest, StepSandbox } from './step-sandbox.js';

/** What the sandboxes of one run have in common. */
export interface WorkspaceContext {
  base: string;
  source: SourceRepository;
  store: WorkStore;
  prepare: PrepareContext;
  /** Lasts across resumes. */
  runDir: string;
  /** A path for a folder that lasts no longer than this process. */
  newPath(): string;
  /** A shell with a scratch folder of its own. */
  openShell(workspace: Workspace): Promise<Shell>;
  /** Removes a folder while the run goes on. */
  discard(path: string): void;
}

/** One way to give steps their workspaces. */
export interface WorkspaceMode {
  open(request: SandboxRequest): Promise<StepSandbox>;
  join(onto: string, commit: string, message: string): Promise<string>;
}
