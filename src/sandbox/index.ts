// Isolation and preparation, for any code that has to run.
export { type CommitSandbox, type CommitSandboxes, type Overlay, openCommitSandboxes } from './commit-sandboxes.js';
export { blameFullDisk } from './full-disk.js';
export { type IsolationChoice, chooseIsolation } from './isolation/choose-isolation.js';
export { findNsenter } from './isolation/private-network.js';
export { runOnHost } from './isolation/run-on-host.js';
export { KeyedLock } from './keyed-lock.js';
export { OutputTail } from './output-tail.js';
export { followInside, isOwnFolder, isWithin, realPathOf, resolveInside } from './paths.js';
export { BuildCache, buildCacheDir } from './prepare/build-cache.js';
export type { ActionCall, CommandOrAction, Preparation, PrepareContext, PrepareHooks } from './prepare/preparation.js';
export { type PrepareOptions, Preparer } from './prepare/preparer.js';
export { chooseProveCommands } from './projects/choose-commands.js';
export { findProject, findProjects } from './projects/find-project.js';
export { findManager } from './projects/node/managers.js';
export type { Project } from './projects/project.js';
export { removeFolder } from './remove-folder.js';
export { commandService, serviceCommand } from './services/command-service.js';
export {
  type DeclaredService,
  SERVICE_LOG_CHARACTERS,
  SERVICE_TIMEOUT_MS,
  type Service,
  type ServiceInstance,
  type ServicePlace,
} from './services/service.js';
export { type ServicesInUse, withServices } from './services/with-services.js';
export {
  type ExecOptions,
  type ExecResult,
  type Isolation,
  KEPT_CHARACTERS,
  type Log,
  type PrivateNetwork,
  type Shell,
  bashCommand,
} from './shell.js';
export { FinalFailure, LimitExceeded, ServiceFailure, StepFailure } from './step-failure.js';
export { makeTempRoot } from './temp-folders.js';
export {
  type TestOptions,
  type TestResult,
  type TestRun,
  type TestSuite,
  UNFINISHED,
  openTestSuite,
} from './tests/test-suite.js';
export { type DeclaredVariables, resolveVariables } from './variables.js';
export { makeRunFolder, removeOldWorkspaces } from './workspace-folders.js';
export { type PreparationLayer, type PreparationRecord, Workspace } from './workspace.js';
