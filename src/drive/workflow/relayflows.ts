// What relayflows has and drive does not. Each is refused by name, because ignoring it would change what a file means.
export const SUCCESSOR =
  'This is the successor dialect of relayflows (version 0.1.0, with "steps" at the top), which drive does not read. ' +
  `Write version: '1.0', and put the steps in a list of "workflows".`;

export const REFUSED_KEYS = {
  persona: 'Drive does not have relayflows\' personas. Give the agent a "model" or "cli", and a "role".',
  permissions:
    'Drive does not enforce relayflows\' permissions. Remove them, and set limits with "sandbox", "policy", "env" and "network".',
};

export const REFUSED_STEP_TYPES: ReadonlyMap<string, string> = new Map([
  ['worktree', 'Drive has no "worktree" step. Set sandbox.workspace to per-step to give each step its own clone.'],
  ['integration', 'Drive has no "integration" step. Call the service from a deterministic step.'],
  ['waitFor', 'Drive has no "waitFor" step. Wait in a command, or exit 75 to park the run until it is resumed.'],
]);
