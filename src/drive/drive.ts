import type { RunReport } from '../report/index.js';
import { UserError, withInterrupt } from '../system/index.js';
import { findRun } from './handover/find-run.js';
import { type ProjectOptions, openProject } from './project/project.js';
import { cancelRun } from './runner/cancel-run.js';
import { withChildRuns } from './runner/child-runs.js';
import { resumeRun } from './runner/resume-run.js';
import { retryRun } from './runner/retry-run.js';
import { startOnce } from './runner/start-once.js';
import { startRun } from './runner/start-run.js';
import { type WorkflowRequest, readInputs } from './workflow/read-inputs.js';

/** What a caller can ask of a run that exists. Give at most one of `answer`, `cancel` and `retry`. */
interface RunOrders {
  /** The answer to a parked run's question. */
  answer?: string;
  /** The number of the question that `answer` is for. If another question is open by now, the answer is refused. */
  question?: number;
  /** Ends the run as failed. */
  cancel?: boolean;
  /** Why it is cancelled. */
  reason?: string;
  /** Takes up a failed run. Its finished steps stand. */
  retry?: boolean;
  /** With `retry`: this step and those that depend on it are done again, and their work is dropped. */
  from?: string;
}

/** A new run, from HEAD. */
interface StartRunOptions extends WorkflowRequest, Partial<Record<keyof RunOrders, never>> {
  /** The run's id. If there is a run with this id already, no other is started, and the result is that run's. */
  id?: string;
  run?: never;
}

/** A run that exists. With no order, one that is interrupted goes on, and any other is only reported. */
interface ResumeRunOptions extends RunOrders {
  /** A run's id, or `latest`. */
  run: string;
  file?: never;
  id?: never;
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
    const project = withChildRuns(await openProject({ ...options, signal }));
    if (options.run === undefined) {
      const { id, onRunId } = options;
      const inputs = await readInputs(options, project);
      return id === undefined ? startRun(project, inputs, { onRunId }) : startOnce(project, inputs, id, onRunId);
    }
    const { answer, question, cancel, reason, retry, from } = options;
    const id = await findRun(project, options.run);
    options.onRunId?.(id);
    if (cancel) return cancelRun(project, id, reason);
    if (retry) return retryRun(project, id, from);
    return resumeRun(project, id, answer === undefined ? undefined : { text: answer, question });
  });
}

/** Each option, and the one without which it means nothing. */
const NEEDS = {
  id: 'file',
  answer: 'run',
  cancel: 'run',
  retry: 'run',
  question: 'answer',
  reason: 'cancel',
  from: 'retry',
} as const;

/** For callers that have no types. */
function refuseBadOptions(options: RunOrders & { file?: string; run?: string; id?: string }): void {
  const { file, run, id, answer, question, reason, from } = options;
  const has = (name: string): boolean => ![undefined, false].includes(Reflect.get(options, name));
  if (has('file') === has('run'))
    throw new UserError('Give either `file`, to start a run, or `run`, to go on with one.');
  for (const [name, needed] of Object.entries(NEEDS)) {
    if (has(name) && !has(needed)) throw new UserError(`\`${name}\` needs \`${needed}\`. Give both, or neither.`);
  }
  if (['answer', 'cancel', 'retry'].filter(has).length > 1)
    throw new UserError('Give only one of `answer`, `cancel` and `retry`.');
  const empty = Object.entries({ file, run, id, answer, reason, from }).find(([, value]) => value?.trim() === '');
  if (empty) throw new UserError(`\`${empty[0]}\` is empty.`);
  if (question !== undefined && !(Number.isInteger(question) && question > 0))
    throw new UserError('`question` must be the number that came with the question, such as 1.');
}
