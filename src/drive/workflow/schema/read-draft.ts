import type { Problem } from '../../../config/source.js';
import type { Preparation } from '../../../sandbox/prepare/preparation.js';
import type { PathRoots, WorkflowChoices, WorkflowFiles } from '../workflow.js';
import { YamlNode } from './entry.js';
import { FILE_KEYS, WORKFLOW_KEYS } from './file-keys.js';
import { readAgents } from './read-agents.js';
import { readNames } from './read-names.js';
import { type ReadPolicy, readPolicy } from './read-policy.js';
import { readPreparations } from './read-preparations.js';
import { type FileSettings, readSettings } from './read-settings.js';
import { type DraftStep, readSteps } from './read-steps.js';
import { readVars } from './read-variables.js';
import { REFUSED_KEYS, SUCCESSOR } from './refusals.js';
import type { DraftPart } from './uses.js';

const IGNORED = [['swarm', 'channel'], ['trajectories']];

/** A workflow file, as far as it could be read. */
export interface WorkflowDraft extends ReadPolicy {
  at: YamlNode;
  settings: FileSettings;
  vars: Map<string, string | null>;
  preparations: DraftPart<Preparation>[];
  workflows: { name: string; steps: DraftStep[] }[];
  /** The keys that are there and have no effect. */
  ignored: string[];
}

/** Null when the file is not of this format at all. */
export function readDraft(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  folders: PathRoots,
  problems: Problem[],
): WorkflowDraft | null {
  const at = YamlNode.open(files.workflow, problems);
  if (at === null || isSuccessor(at)) return null;
  if (!at.present) at.report('This file is empty. Add a list of "workflows", each with a "name" and "steps".');
  if (!at.mapping(Object.keys(FILE_KEYS), REFUSED_KEYS)) return null;
  for (const key of ['version', 'name', 'description'] as const) FILE_KEYS[key].read(at.get(key));

  const settings = readSettings(at, folders.home);
  const preparations = readPreparations(at.get('prepare'));
  const agents = readAgents(at.get('agents'), choices.models, folders, problems);
  const around = { ...settings, agents, preparations: preparations.map(({ value }) => value.name) };

  const list = at.get('workflows');
  if (list.items().length === 0) list.report('The file has no workflow. Add one, with a "name" and "steps".');
  const items = list.mappings('a workflow: a mapping with a "name" and "steps"');
  const names = readNames(items, 'workflow', WORKFLOW_KEYS.name.holds);
  const workflows = items.map((item, i) => {
    item.mapping(Object.keys(WORKFLOW_KEYS));
    WORKFLOW_KEYS.description.read(item.get('description'));
    return { name: names[i] ?? '', steps: readSteps(item.get('steps'), around) };
  });
  return {
    at,
    settings,
    preparations,
    workflows,
    vars: readVars(at.get('vars')),
    ignored: IGNORED.filter((path) => at.get(...path).present).map((path) => path.join('.')),
    ...readPolicy(at.get('policy'), files.policy, problems),
  };
}

/** Those that any of `steps` runs, in the file's order. */
export function preparationsOf(
  draft: WorkflowDraft,
  steps: readonly Pick<DraftStep, 'value'>[],
): DraftPart<Preparation>[] {
  return draft.preparations.filter(({ value }) => steps.some((step) => step.value.prepare.includes(value.name)));
}

function isSuccessor(at: YamlNode): boolean {
  const sign = at.get(at.get('version').value === '0.1.0' ? 'version' : 'steps');
  if (sign.present) sign.report(SUCCESSOR);
  return sign.present;
}
