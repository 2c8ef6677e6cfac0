import type { RunReport } from '../../report/index.js';
import { StepFailure, blameFullDisk, makeRunFolder } from '../../sandbox/index.js';
import { OutsideFault, UserError, messageOf, plainMessage, speaksOfFullDisk } from '../../system/index.js';
import type { RunBasics } from './active-run.js';

/** A fault has stopped the run, which can be resumed. */
export class RunStopped extends UserError {
  override name = 'RunStopped';

  constructor(
    message: string,
    readonly report: RunReport,
    options: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The outside fault that `error` is or wraps, or null. A full disk that git or the runner met is one. */
export function outsideFaultIn(error: unknown): OutsideFault | null {
  if (error instanceof OutsideFault) return error;
  // The words of a `StepFailure` may be a command's own.
  const said = error instanceof StepFailure ? null : plainMessage(error);
  if (said !== null && speaksOfFullDisk(messageOf(error)))
    return new OutsideFault(said.replace(', and run this again.', '.'), { cause: error });
  const { cause } = Object(error) as { cause?: unknown };
  return cause === undefined ? null : outsideFaultIn(cause);
}

/** Like `outsideFaultIn`, but it also looks at the disks: git does not always say why it could not write a file. */
export async function outsideFaultBehind(
  error: unknown,
  { project }: RunBasics,
  id: string,
): Promise<OutsideFault | null> {
  const known = outsideFaultIn(error);
  if (known || !(error instanceof StepFailure)) return known;
  const { clone, env } = project;
  return makeRunFolder(clone, env, id)
    .then((workspaces) => blameFullDisk([workspaces, clone.commonDir], error.message))
    .then(() => null, outsideFaultIn);
}
