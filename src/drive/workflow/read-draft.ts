import * as z from 'zod/mini';
import type { Problem, Source } from '../../config/index.js';
import { expected, text } from '../../config/parsing.js';
import { clip } from '../../system/index.js';
import type { Policy } from '../actions/action.js';
import { defaultPolicy, policyField } from '../actions/policy.js';
import { type Keys, defaulted, optional } from '../schema/keys.js';
import type { DraftPart } from '../schema/uses.js';
import { anyText, readNames } from '../schema/value-fields.js';
import type {
  PathRoots,
  WorkflowChoices,
  WorkflowFiles,
  WorkflowPreparation,
  WorkflowService,
} from '../schema/workflow.js';
import { YamlNode } from '../schema/yaml-node.js';
import { checkDryRun } from './check-dry-run.js';
import { EXTENDS, mergeFiles } from './merge-files.js';
import { AGENT_KEYS, readAgents } from './read-agents.js';
import { BUDGET_KEYS } from './read-budget.js';
import { PREPARATION_KEYS, readPreparations } from './read-preparations.js';
import { SERVICE_KEYS, readServices } from './read-services.js';
import { type FileSettings, HANDLING_KEYS, SANDBOX_KEYS, SWARM_KEYS, readSettings } from './read-settings.js';
import { type DraftStep, readSteps } from './read-steps.js';
import { VARS, readVars } from './read-variables.js';
import { REFUSED_KEYS, SUCCESSOR } from './relayflows.js';

const VERSION = /^1(\.0){0,2}$/;
const version = text("'1.0'", (value) => (VERSION.test(value) ? null : expected("version '1.0'", value))).check(
  z.meta({ pattern: VERSION.source, minimum: 1, maximum: 1 }),
);

const WORKFLOW_KEYS = {
  name: { description: 'What `--workflow` calls it', holds: text('a name'), required: true },
  description: optional('For readers', anyText),
  dryRun: optional(
    'A step that `--dry-run` really runs, with those it depends on, to show a plan',
    text("a step's name"),
  ),
  steps: { description: 'Its steps', holds: { json: { $ref: '#/definitions/step' } }, list: true, required: true },
} satisfies Keys;

export const FILE_KEYS = {
  version: defaulted("The format's version. The quotes are optional", version, '1.0'),
  extends: EXTENDS,
  name: optional('For readers', anyText),
  description: optional('For readers', anyText),
  vars: {
    description: 'Defaults for `--var NAME=VALUE`. A name with no value must be given if the chosen workflow uses it',
    holds: VARS,
  },
  swarm: { description: 'How steps are scheduled', holds: { keys: SWARM_KEYS } },
  budget: {
    description: 'What a run may [spend on models](budget.md)',
    holds: { keys: BUDGET_KEYS },
    unset: 'no limit',
  },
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
  services: {
    description: '[Servers](services.md) that run beside each step',
    holds: { keys: SERVICE_KEYS },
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

const IGNORED = [['swarm', 'channel'], ['trajectories']];

interface ReadPolicy {
  /** If the policy has faults, only its entries that have none. */
  policy: Policy;
  /** False for an action whose entry in the policy is faulty. A problem reported for its calls would mislead. */
  canJudge(type: string): boolean;
}

/** A workflow file, as far as it could be read. */
export interface WorkflowDraft extends ReadPolicy {
  at: YamlNode;
  settings: FileSettings;
  vars: Map<string, string | null>;
  preparations: DraftPart<WorkflowPreparation>[];
  services: DraftPart<WorkflowService>[];
  workflows: { name: string; steps: DraftStep[]; dryRun?: string }[];
  /** The keys that are there and have no effect. */
  ignored: string[];
  /** What a file loses of the one that it extends, perhaps unawares. */
  notices: string[];
}

/** Null when the file is not of this format at all. */
export function readDraft(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  folders: PathRoots,
  problems: Problem[],
): WorkflowDraft | null {
  const sources = [files.workflow, ...(files.extended ?? [])];
  const opened = sources.flatMap((source) => openFile(source, problems) ?? []);
  const merged = opened.length === sources.length ? mergeFiles(opened) : null;
  if (merged === null) return null;
  const { at, notices } = merged;

  const settings = readSettings(at, folders.home);
  const preparations = readPreparations(at.get('prepare'));
  const agents = readAgents(at.get('agents'), choices.models, folders, problems);
  const services = readServices(at.get('services'));
  const around = {
    ...settings,
    agents,
    preparations: preparations.map(({ value }) => value.name),
    services: services.map(({ value }) => value.name),
  };

  const list = at.get('workflows');
  if (list.items().length === 0) list.report('The file has no workflow. Add one, with a "name" and "steps".');
  const items = list.mappings('a workflow: a mapping with a "name" and "steps"');
  const names = readNames(items, 'workflow', WORKFLOW_KEYS.name.holds);
  const workflows = items.map((item, i) => {
    item.mapping(Object.keys(WORKFLOW_KEYS));
    WORKFLOW_KEYS.description.read(item.get('description'));
    const steps = readSteps(item.get('steps'), around);
    const dryRun = WORKFLOW_KEYS.dryRun.read(item.get('dryRun'));
    if (dryRun !== undefined) checkDryRun(item.get('dryRun'), dryRun, steps);
    return { name: names[i] ?? '', steps, dryRun };
  });
  return {
    at,
    notices,
    settings,
    preparations,
    services,
    workflows,
    vars: readVars(at.get('vars')),
    ignored: IGNORED.filter((path) => at.get(...path).present).map((path) => path.join('.')),
    ...readPolicy(at.get('policy'), files.policy, problems),
  };
}

function openFile(source: Source, problems: Problem[]): { file: string; at: YamlNode } | null {
  const at = YamlNode.open(source, problems);
  if (at === null || isSuccessor(at)) return null;
  if (!at.present) at.report('This file is empty. Add a list of "workflows", each with a "name" and "steps".');
  if (!at.mapping(Object.keys(FILE_KEYS), REFUSED_KEYS)) return null;
  for (const key of ['version', 'name', 'description'] as const) FILE_KEYS[key].read(at.get(key));
  return { file: source.file, at };
}

/** Those that any of `steps` runs, in the file's order. */
export function preparationsOf(
  draft: WorkflowDraft,
  steps: readonly Pick<DraftStep, 'value'>[],
): DraftPart<WorkflowPreparation>[] {
  return draft.preparations.filter(({ value }) => steps.some((step) => step.value.prepare.includes(value.name)));
}

function isSuccessor(at: YamlNode): boolean {
  const sign = at.get(at.get('version').value === '0.1.0' ? 'version' : 'steps');
  if (sign.present) sign.report(SUCCESSOR);
  return sign.present;
}

const UNREADABLE: ReadPolicy = { policy: defaultPolicy, canJudge: () => false };

/** `at` is the workflow's `policy` key, and `file` the file that it names. */
function readPolicy(at: YamlNode, file: Source | null, problems: Problem[]): ReadPolicy {
  if (!at.present) return { policy: defaultPolicy, canJudge: () => true };
  if (typeof at.value !== 'string') return readSoundEntries(at);
  if (file === null) {
    at.report(
      `There is no file "${clip(at.value, 100)}" beside this one or from the repository's root. Mend the path.`,
    );
    return UNREADABLE;
  }
  const opened = YamlNode.open(file, problems);
  return opened ? readSoundEntries(opened) : UNREADABLE;
}

/** If the policy has faults, its other entries still count, so that calls can be checked against them. */
function readSoundEntries(at: YamlNode): ReadPolicy {
  const whole = at.required(policyField);
  if (whole) return { policy: whole, canJudge: () => true };
  const entries = at.get('actions').items();
  const sound = entries.filter(({ value }) => policyField.safeParse({ actions: [value] }).success);
  const faulty = entries
    .filter((entry) => !sound.includes(entry))
    .map((entry) => entry.get('type').value ?? entry.value);
  const policy = policyField.safeParse({ actions: sound.map(({ value }) => value) }).data;
  return policy && entries.length > 0 ? { policy, canJudge: (type) => !faulty.includes(type) } : UNREADABLE;
}
