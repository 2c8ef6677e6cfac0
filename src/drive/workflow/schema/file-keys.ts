import * as z from 'zod/mini';
import { expected, text } from '../../../config/fields.js';
import { type Keys, defaulted, optional } from './keys.js';
import { AGENT_KEYS } from './read-agents.js';
import { PREPARATION_KEYS } from './read-preparations.js';
import { HANDLING_KEYS, SANDBOX_KEYS, SWARM_KEYS } from './read-settings.js';
import { VARS } from './read-variables.js';
import { anyText } from './value-fields.js';

const VERSION = /^1(\.0){0,2}$/;
const version = text("'1.0'", (value) => (VERSION.test(value) ? null : expected("version '1.0'", value))).check(
  z.meta({ pattern: VERSION.source, minimum: 1, maximum: 1 }),
);

export const WORKFLOW_KEYS = {
  name: { description: 'What `--workflow` calls it', holds: text('a name'), required: true },
  description: optional('For readers', anyText),
  steps: { description: 'Its steps', holds: { json: { $ref: '#/definitions/step' } }, list: true, required: true },
} satisfies Keys;

export const FILE_KEYS = {
  version: defaulted("The format's version. The quotes are optional", version, '1.0'),
  name: optional('For readers', anyText),
  description: optional('For readers', anyText),
  vars: {
    description: 'Defaults for `--var NAME=VALUE`. A name with no value must be given if the chosen workflow uses it',
    holds: VARS,
  },
  swarm: { description: 'How steps are scheduled', holds: { keys: SWARM_KEYS } },
  errorHandling: { description: 'What follows a failure', holds: { keys: HANDLING_KEYS } },
  sandbox: { description: 'Where steps run, and what they can see', holds: { keys: SANDBOX_KEYS } },
  policy: {
    description: "A mapping, or the path of a file: beside the workflow file, else from the repository's root",
    holds: { json: { anyOf: [{ $ref: '#/definitions/policy' }, { type: 'string' }] } },
    unset: 'actions confined to the workspace',
  },
  prepare: {
    description: "Preparations, which run in order in each step's sandbox",
    holds: { keys: PREPARATION_KEYS },
    list: true,
  },
  agents: { description: 'The agents that steps name', holds: { keys: AGENT_KEYS }, list: true },
  workflows: {
    description: 'The first runs unless `--workflow` names another',
    holds: { keys: WORKFLOW_KEYS },
    list: true,
    required: true,
  },
  trajectories: { description: 'Has no effect', holds: { json: {} } },
} satisfies Keys;
