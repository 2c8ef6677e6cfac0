import type { ProgressStream } from '../report/live-lines.js';
import type { Environment } from '../system/environment.js';

/** What a command gets from the process that runs it. */
export interface Invocation {
  /** Where the command works: `-C`, else where it was started. */
  cwd: string;
  /** Where it was started, which is what the paths in its flags are relative to. */
  startDir: string;
  env: Environment;
  signal: AbortSignal;
  stdout: ProgressStream;
  stderr: ProgressStream;
}
