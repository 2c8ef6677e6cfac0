import { posix } from 'node:path';
import { convert, flag, text } from '../../config/parsing.js';
import { clip, unknownName } from '../../system/index.js';
import { OUTPUT_KEYS } from '../schema/json-output.js';
import { type Keys, defaulted, optional, readerOf, required, several } from '../schema/keys.js';
import { type DeclaredAgent, type DraftPart, Uses } from '../schema/uses.js';
import {
  anyText,
  choice,
  leavesWorkspace,
  readNames,
  retries,
  safeName,
  timeout,
  unfilled,
  unknownAmong,
  whole,
} from '../schema/value-fields.js';
import { type CommonStep, DEFAULT_TRAITS, type Verification, type WorkflowStep } from '../schema/workflow.js';
import type { YamlNode } from '../schema/yaml-node.js';
import { STEP_TYPES } from '../steps/all-steps.js';
import { findTemplates } from '../templates/find-templates.js';
import { FLOW_KEYS, checkFlow, readFlow } from './read-flow.js';
import { VARIABLES, readVariables } from './read-variables.js';
import { REFUSED_KEYS, REFUSED_STEP_TYPES } from './relayflows.js';

export const DEFAULT_TYPE = 'agent';

const VERIFICATION_KEYS = {
  type: required(
    'The kind of check',
    choice('verification type', ['output_contains', 'last_line', 'exit_code', 'file_exists', 'custom']),
  ),
  value: {
    description:
      'Case-sensitive text for `output_contains`, the line that ends the output for `last_line`, a code for `exit_code` ' +
      '(0 by default), a path for `file_exists`, or for `custom` a command that passes with exit 0',
    holds: anyText,
  },
} satisfies Keys;

const ON_FAILURE_KEYS = {
  backTo: required('A step that this one depends on', text("a step's name")),
  rounds: defaulted('How many rounds the work gets before the run parks', whole(1, 100), 3),
} satisfies Keys;

/** The keys that every step has. */
export const STEP_KEYS = {
  name: required(
    'Up to 64 letters, digits, `-` and `_`, starting with a letter or digit. No two steps may have the same name, even in different case',
    safeName,
  ),
  type: { description: 'What the step does', holds: text('a step type'), default: DEFAULT_TYPE },
  dependsOn: { description: 'Steps that complete first', holds: text("a step's name"), list: true },
  ...FLOW_KEYS,
  timeoutMs: optional('For one attempt', timeout, "the agent's, else none"),
  maxIterations: optional('Attempts in all. It wins over `retries`', whole(1, 100), 'from `errorHandling`'),
  retries: optional('Attempts after the first', retries, 'from `errorHandling`'),
  cwd: defaulted(
    'A folder in the workspace',
    text('a folder', (path) => unfilled(path) ?? leavesWorkspace(path)),
    '.',
  ),
  env: { description: 'Added to `sandbox.env`', holds: VARIABLES },
  network: defaulted(
    'Whether it may use the network. Only an isolated sandbox can enforce `false` on a command',
    flag,
    true,
  ),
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

const COMMON_KEYS = Object.keys(STEP_KEYS);
const OWN_KEYS = new Map([...STEP_TYPES].map(([name, { keys }]) => [name, Object.keys(keys)]));
const TYPE = text('a step type', (type) =>
  STEP_TYPES.has(type)
    ? null
    : (REFUSED_STEP_TYPES.get(type) ?? unknownName('step type', clip(type, 60), [...STEP_TYPES.keys()])),
);

/** What the rest of the file gives its steps. */
interface StepDefaults {
  agents: ReadonlyMap<string, DeclaredAgent>;
  preparations: readonly string[];
  pipeline: boolean;
  attempts: number;
}

export interface DraftStep extends DraftPart<CommonStep> {
  /** Null when it could not be read in full. */
  step: WorkflowStep | null;
}

export function readSteps(list: YamlNode, around: StepDefaults): DraftStep[] {
  if (list.items().length === 0) list.report('This workflow has no steps. Add one.');
  const items = list.mappings('a step: a mapping with a "name" and a "type"');
  const names = readNames(items, 'step', safeName);
  return items.map((at, i) => {
    const uses = new Uses();
    const named = at.get('dependsOn').list(text("a step's name", (name) => unknownAmong('step', name, names)));
    const previous = around.pipeline && i > 0 ? names.slice(i - 1, i) : [];
    const value = {
      name: names[i] ?? '',
      dependsOn: [...new Set([...previous, ...named])],
      ...readCommon(at, around, uses),
    };
    const step = readOwn(at, value, around, uses);
    if (step) checkFlow(at, step);
    return { at, value, uses, step };
  });
}

function readCommon(at: YamlNode, around: StepDefaults, uses: Uses): Omit<CommonStep, 'name' | 'dependsOn'> {
  const { preparations } = around;
  const read = readerOf(at, STEP_KEYS);
  const further = read('retries');
  const listed = at.get('prepare').list(text('a name', (name) => unknownAmong('preparation', name, preparations)));
  for (const need of at.get('needs').items()) {
    const type = need.required(text("an action's type"));
    if (type !== undefined) uses.needs.push({ at: need, type });
  }
  const cwd = read('cwd');
  return {
    ...readFlow(at, uses),
    attempts: read('maxIterations') ?? (further === undefined ? around.attempts : further + 1),
    timeoutMs: read('timeoutMs') ?? null,
    cwd: posix.normalize(cwd).replace(/\/$/, ''),
    env: readVariables(at.get('env')),
    network: read('network'),
    prepare: preparations.filter((name) => !at.get('prepare').present || listed.includes(name)),
    verification: readVerification(at.get('verification'), uses),
    expectChange: read('expectChange'),
    needs: uses.needs.map(({ type }) => type),
    onFailure: readOnFailure(at.get('onFailure')),
    runsOn: read('runs-on'),
  };
}

function readOnFailure(at: YamlNode): CommonStep['onFailure'] {
  if (!at.mapping(Object.keys(ON_FAILURE_KEYS))) return null;
  const read = readerOf(at, ON_FAILURE_KEYS);
  const [backTo, rounds] = [read('backTo'), read('rounds')];
  return backTo === undefined ? null : { backTo, rounds };
}

/** Reads the keys of the step's own type. */
function readOwn(at: YamlNode, common: CommonStep, { agents }: StepDefaults, uses: Uses): WorkflowStep | null {
  const written = at.get('type');
  const name = written.present ? written.required(TYPE) : DEFAULT_TYPE;
  const type = STEP_TYPES.get(name ?? '');
  if (name === undefined || !type) {
    // The keys of a refused type would only repeat the refusal.
    if (typeof written.value !== 'string' || !REFUSED_STEP_TYPES.has(written.value)) {
      at.mapping([...new Set([...COMMON_KEYS, ...[...OWN_KEYS.values()].flat()])], REFUSED_KEYS);
    }
    return null;
  }
  // Of several types that have a key, the table's first is named.
  const misplaced = [...OWN_KEYS].reverse().flatMap(([other, keys]) =>
    keys.map((key) => {
      const why = written.present ? `this one's type is ${name}` : `with no "type" this one's is ${name}`;
      return [key, `This key is for steps of type ${other}, and ${why}. Remove it, or write "type: ${other}".`];
    }),
  );
  const own = Object.keys(type.keys);
  at.mapping([...COMMON_KEYS, ...own], { ...REFUSED_KEYS, ...Object.fromEntries(misplaced) });
  // A step that forgot its type lacks all the default type's keys, and has been told why.
  const forgot = !written.present && !own.some((key) => at.keys.includes(key) && !(key in OUTPUT_KEYS));
  if (forgot && misplaced.some(([key = '']) => at.keys.includes(key) && !own.includes(key))) return null;
  const step = type.read(at, common, { agents, uses });
  return step && { ...step, type: name, traits: { ...DEFAULT_TRAITS, summary: `${name} step`, ...type.traits(step) } };
}

const VALUES = {
  output_contains: text('the text to look for'),
  last_line: text('the line to end with'),
  exit_code: convert(whole(0, 255), String),
  file_exists: text('a path', leavesWorkspace),
  custom: text('a bash command'),
};

function readVerification(at: YamlNode, uses: Uses): Verification | null {
  const type = at.mapping(Object.keys(VERIFICATION_KEYS)) ? VERIFICATION_KEYS.type.read(at.get('type')) : undefined;
  if (type === undefined) return null;
  const written = at.get('value');
  if (type === 'exit_code' && !written.present) return { type, value: '0' };
  const later = type === 'exit_code' && typeof written.value === 'string' && findTemplates(written.value).length > 0;
  const value = written.required(later ? text('an exit code') : VALUES[type]);
  if (value === undefined) return null;
  if (type === 'custom') uses.commands.push({ at: written, command: value, optional: false });
  else uses.texts.push(written);
  return { type, value };
}
