import type { SandboxSettings, Workflow } from '../workflow.js';
import type { Entry } from './entry.js';
import { readVariables } from './read-variables.js';
import { choice, delay, matching, retries, timeout, whole } from './value-fields.js';

const CONCURRENCY = 4;
/** With `strategy: retry` and no `maxRetries`. */
const RETRIES = 2;

export interface Settings extends Pick<
  Workflow,
  'timeoutMs' | 'maxConcurrency' | 'continueOnFailure' | 'retryDelayMs' | 'sandbox'
> {
  pipeline: boolean;
  /** Of a step that does not say. */
  attempts: number;
}

/** `swarm`, `errorHandling` and `sandbox`, which hold for every workflow of the file. */
export function readSettings(file: Entry, home: string): Settings {
  const [swarm, handling] = [file.get('swarm'), file.get('errorHandling')];
  swarm.mapping(['pattern', 'timeoutMs', 'maxConcurrency', 'channel']);
  handling.mapping(['strategy', 'maxRetries', 'retryDelayMs']);
  const strategy = handling.get('strategy').optional(choice('strategy', ['fail-fast', 'continue', 'retry']));
  return {
    pipeline: swarm.get('pattern').optional(choice('pattern', ['dag', 'pipeline'])) === 'pipeline',
    timeoutMs: swarm.get('timeoutMs').optional(timeout) ?? null,
    maxConcurrency: swarm.get('maxConcurrency').optional(whole(1, 256)) ?? CONCURRENCY,
    continueOnFailure: strategy === 'continue',
    attempts: 1 + (handling.get('maxRetries').optional(retries) ?? (strategy === 'retry' ? RETRIES : 0)),
    retryDelayMs: handling.get('retryDelayMs').optional(delay) ?? 0,
    sandbox: readSandbox(file.get('sandbox'), home),
  };
}

function readSandbox(at: Entry, home: string): SandboxSettings {
  at.mapping(['workspace', 'isolation', 'env', 'readable']);
  const what = 'a folder that starts with / or ~/';
  const readable = at.get('readable').list(matching(what, /^~?\//));
  return {
    workspace: at.get('workspace').optional(choice('workspace', ['shared', 'per-step'])) ?? 'shared',
    isolation: at.get('isolation').optional(choice('kind of isolation', ['auto', 'bubblewrap', 'none'])) ?? 'auto',
    env: readVariables(at.get('env')),
    readable: readable.map((path) => path.replace(/^~/, () => home)),
  };
}
