// Workflows, and the runner that takes them step by step.
export { findEngine } from './actions/container/engine.js';
export { type DriveOptions, drive } from './drive.js';
export { type ExportedFile, exportWorkflowFile } from './export/export-file.js';
export { runJob } from './export/run-job.js';
export { findStopped } from './handover/find-stopped.js';
export { isOnRemote } from './handover/remote-run.js';
export { type MemoryListing, type MemoryOrder, changeMemory, listMemory } from './memory/curate.js';
export { findOrigin } from './project/origin.js';
export { type DriveProject, type ProjectOptions, openProject } from './project/project.js';
export { RunStopped } from './runner/outside-faults.js';
export { findUnfinished } from './runner/find-unfinished.js';
export { prepareOnly } from './runner/prepare-only.js';
export type { Workflow, WorkflowStep } from './schema/workflow.js';
export { serve } from './serve/serve.js';
export { lastLogLines, listRuns, readRunDetails, runStatus } from './status.js';
export { findVerifyCommands } from './steps/verify-commands.js';
export { checkWorkflowFile } from './workflow/check-workflow.js';
export { type WorkflowRequest, readInputs } from './workflow/read-inputs.js';
