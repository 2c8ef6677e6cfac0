import { type Keys, defaulted, optional, readerOf, several } from '../schema/keys.js';
import { choice, delay, matching, patience, retries, timeout, whole } from '../schema/value-fields.js';
import type { SandboxSettings, Workflow } from '../schema/workflow.js';
import type { YamlNode } from '../schema/yaml-node.js';
import { readBudget } from './read-budget.js';
import { VARIABLES, readVariables } from './read-variables.js';

/** The default of `maxRetries` with `strategy: retry`. */
const RETRIES = 2;

export const SWARM_KEYS = {
  pattern: defaulted(
    '`pipeline` makes each step depend on the one before it',
    choice('pattern', ['dag', 'pipeline']),
    'dag',
  ),
  timeoutMs: optional('For the whole run', timeout),
  answerWithinMs: optional('How long a question for a person stays open. After that the run fails', patience),
  maxConcurrency: defaulted('Steps at once', whole(1, 256), 4),
  channel: { description: 'Has no effect', holds: { json: {} } },
} satisfies Keys;

export const HANDLING_KEYS = {
  strategy: defaulted(
    'With `continue`, steps that do not depend on a failed one go on, and the run still fails. With `retry`, a failed step is tried again before the run stops',
    choice('strategy', ['fail-fast', 'continue', 'retry']),
    'fail-fast',
  ),
  maxRetries: optional('For each step that sets no count of its own', retries, `0, or ${RETRIES} with \`retry\``),
  retryDelayMs: defaulted('Between attempts', delay, 0),
} satisfies Keys;

export const SANDBOX_KEYS = {
  workspace: defaulted(
    'One clone for the whole run, or one for each step',
    choice('workspace', ['shared', 'per-step']),
    'shared',
  ),
  isolation: defaulted(
    '`auto` is the best that the machine has',
    choice('kind of isolation', ['auto', 'bubblewrap', 'none']),
    'auto',
  ),
  env: { description: 'Environment variables for every step: names to pass on, or a mapping', holds: VARIABLES },
  readable: several(
    'Further folders that an isolated step may read. Each starts with `/` or `~/`',
    matching('a folder that starts with / or ~/', /^~?\//),
  ),
} satisfies Keys;

export interface FileSettings extends Pick<
  Workflow,
  'timeoutMs' | 'answerWithinMs' | 'budget' | 'maxConcurrency' | 'continueOnFailure' | 'retryDelayMs' | 'sandbox'
> {
  pipeline: boolean;
  /** The attempts of a step that sets no count of its own. */
  attempts: number;
}

/** `swarm`, `errorHandling` and `sandbox`, which hold for every workflow of the file. */
export function readSettings(file: YamlNode, home: string): FileSettings {
  file.get('swarm').mapping(Object.keys(SWARM_KEYS));
  file.get('errorHandling').mapping(Object.keys(HANDLING_KEYS));
  const swarm = readerOf(file.get('swarm'), SWARM_KEYS);
  const handling = readerOf(file.get('errorHandling'), HANDLING_KEYS);
  const strategy = handling('strategy');
  return {
    pipeline: swarm('pattern') === 'pipeline',
    timeoutMs: swarm('timeoutMs') ?? null,
    answerWithinMs: swarm('answerWithinMs'),
    budget: readBudget(file.get('budget')),
    maxConcurrency: swarm('maxConcurrency'),
    continueOnFailure: strategy === 'continue',
    attempts: 1 + (handling('maxRetries') ?? (strategy === 'retry' ? RETRIES : 0)),
    retryDelayMs: handling('retryDelayMs'),
    sandbox: readSandbox(file.get('sandbox'), home),
  };
}

function readSandbox(at: YamlNode, home: string): SandboxSettings {
  at.mapping(Object.keys(SANDBOX_KEYS));
  const read = readerOf(at, SANDBOX_KEYS);
  return {
    workspace: read('workspace'),
    isolation: read('isolation'),
    env: readVariables(at.get('env')),
    readable: read('readable').map((path) => path.replace(/^~/, () => home)),
  };
}
