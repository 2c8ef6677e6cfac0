import type { RunReport } from '../report/index.js';
import { Interrupted, UserError } from '../system/index.js';
import { findRun } from './handover/find-run.js';
import { type ProjectOptions, openProject } from './project/project.js';
import { resumeRun } from './runner/resume-run.js';
import { startRun } from './runner/start-run.js';
import { type WorkflowRequest, readInputs } from './workflow/read-inputs.js';

/** A new run, from HEAD. */
interface StartRunOptions extends WorkflowRequest {
  run?: never;
  answer?: never;
}

/** A run that has stopped. One that has ended, or that is parked and gets no answer, is only reported. */
interface ResumeRunOptions {
  /** A run's id, or `latest`. */
  run: string;
  /** The answer to a parked run's question. */
  answer?: string;
  file?: never;
}

export type DriveOptions = ProjectOptions &
  (StartRunOptions | ResumeRunOptions) & {
    /** Gets the run's id as soon as there is one, so that the run can be resumed even if `drive` rejects. */
    onRunId?: (id: string) => void;
  };

/**
 * Runs a workflow, or goes on with a run, and resolves to the report that `--format json` prints. A run that fails,
 * parks or is interrupted resolves too. It rejects if the run cannot start, or on a fault such as a full disk.
 */
export async function drive(options: DriveOptions): Promise<RunReport> {
  refuseBadOptions(options);
  return withInterrupt(options.signal, async (signal) => {
    const project = await openProject({ ...options, signal });
    if (options.run === undefined) return startRun(project, await readInputs(options, project), options.onRunId);
    const id = await findRun(project, options.run);
    options.onRunId?.(id);
    return resumeRun(project, id, options.answer);
  });
}

/** For callers that have no types. */
function refuseBadOptions({ file, run, answer }: { file?: string; run?: string; answer?: string }): void {
  if ((file === undefined) === (run === undefined)) {
    throw new UserError('Give either `file`, to start a run, or `run`, to go on with one.');
  }
  if (answer !== undefined && run === undefined)
    throw new UserError('`answer` needs `run`. Give the id of the parked run.');
  const empty = Object.entries({ file, run, answer }).find(([, value]) => value?.trim() === '');
  if (empty) throw new UserError(`\`${empty[0]}\` is empty.`);
}

/** The runner tells an interrupt from a fault by the signal's reason, and the caller's signal may have any reason. */
async function withInterrupt<Result>(
  given: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const own = new AbortController();
  const interrupt = (): void => own.abort(new Interrupted());
  if (given?.aborted) interrupt();
  given?.addEventListener('abort', interrupt);
  try {
    return await work(own.signal);
  } finally {
    given?.removeEventListener('abort', interrupt);
  }
}
