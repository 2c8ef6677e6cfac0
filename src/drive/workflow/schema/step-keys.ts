import { flag, text } from '../../../config/fields.js';
import { type Keys, defaulted, optional, required, several } from './keys.js';
import { VARIABLES } from './read-variables.js';
import { VERIFICATION_KEYS } from './read-verification.js';
import { leavesWorkspace, retries, safeName, timeout, unfilled, whole } from './value-fields.js';

export const DEFAULT_TYPE = 'agent';

export const ON_FAILURE_KEYS = {
  backTo: required('A step that this one depends on', text("a step's name")),
  rounds: defaulted('How many rounds the work gets before the run parks', whole(1, 100), 3),
} satisfies Keys;

/** Those that every step has. */
export const STEP_KEYS = {
  name: required(
    'Up to 64 letters, digits, `-` and `_`, starting with a letter or digit. Two names differ in more than case',
    safeName,
  ),
  type: { description: 'What the step does', holds: text('a step type'), default: DEFAULT_TYPE },
  dependsOn: { description: 'Steps that complete first', holds: text("a step's name"), list: true },
  timeoutMs: optional('For one attempt', timeout, "the agent's, else none"),
  maxIterations: optional('Attempts in all. It wins over `retries`', whole(1, 100), 'from `errorHandling`'),
  retries: optional('Attempts after the first', retries, 'from `errorHandling`'),
  cwd: defaulted(
    'A folder in the workspace',
    text('a folder', (path) => unfilled(path) ?? leavesWorkspace(path)),
    '.',
  ),
  env: { description: 'Added to `sandbox.env`', holds: VARIABLES },
  network: defaulted('`false` needs isolation, except for an action', flag, true),
  prepare: {
    description: "The preparations to run. They keep the file's order",
    holds: text('a name'),
    list: true,
    unset: 'all',
  },
  needs: {
    description: 'Actions that the step relies on. The check fails unless the policy allows them',
    holds: { json: { $ref: '#/definitions/actionName' } },
    list: true,
  },
  verification: { description: 'What the runner checks after each attempt', holds: { keys: VERIFICATION_KEYS } },
  expectChange: defaulted('An attempt that changes no file fails', flag, false),
  onFailure: { description: 'Sends the work back to an earlier step', holds: { keys: ON_FAILURE_KEYS } },
  'runs-on': several("The runner's labels, in an exported workflow", text("a runner's label"), '`ubuntu-latest`'),
} satisfies Keys;
