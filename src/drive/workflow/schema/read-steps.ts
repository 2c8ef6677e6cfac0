import { posix } from 'node:path';
import { text } from '../../../config/fields.js';
import { unknownName } from '../../../system/unknown-name.js';
import { clip } from '../../../system/words.js';
import { STEP_TYPES } from '../step-types/step-types.js';
import type { CommonStep, WorkflowStep } from '../workflow.js';
import type { YamlNode } from './entry.js';
import { readerOf } from './keys.js';
import { readNames, unknownAmong } from './read-names.js';
import { readVariables } from './read-variables.js';
import { readVerification } from './read-verification.js';
import { REFUSED_KEYS, REFUSED_STEP_TYPES } from './refusals.js';
import { DEFAULT_TYPE, ON_FAILURE_KEYS, STEP_KEYS } from './step-keys.js';
import { type DeclaredAgent, type DraftPart, Uses } from './uses.js';
import { safeName } from './value-fields.js';

const COMMON_KEYS = Object.keys(STEP_KEYS);
const OWN_KEYS = new Map([...STEP_TYPES].map(([name, { keys }]) => [name, Object.keys(keys)]));
const TYPE = text('a step type', (type) =>
  STEP_TYPES.has(type)
    ? null
    : (REFUSED_STEP_TYPES.get(type) ?? unknownName('step type', clip(type, 60), [...STEP_TYPES.keys()])),
);

/** What the rest of the file gives its steps. */
export interface StepDefaults {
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
    return { at, value, uses, step: readOwn(at, value, around, uses) };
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

function readOwn(at: YamlNode, common: CommonStep, { agents }: StepDefaults, uses: Uses): WorkflowStep | null {
  const written = at.get('type');
  const name = written.present ? written.required(TYPE) : DEFAULT_TYPE;
  const type = STEP_TYPES.get(name ?? '');
  if (!type) {
    // The keys of a refused type would only repeat the refusal.
    if (typeof written.value !== 'string' || !REFUSED_STEP_TYPES.has(written.value)) {
      at.mapping([...new Set([...COMMON_KEYS, ...[...OWN_KEYS.values()].flat()])], REFUSED_KEYS);
    }
    return null;
  }
  const misplaced = [...OWN_KEYS].flatMap(([other, keys]) =>
    keys.map((key) => {
      const why = written.present ? `this one's type is ${name}` : `with no "type" this one's is ${name}`;
      return [key, `This key is for steps of type ${other}, and ${why}. Remove it, or write "type: ${other}".`];
    }),
  );
  const own = Object.keys(type.keys);
  at.mapping([...COMMON_KEYS, ...own], { ...REFUSED_KEYS, ...Object.fromEntries(misplaced) });
  // A step that forgot its type lacks all the default type's keys, and has been told why.
  const forgot = !written.present && !own.some((key) => at.keys.includes(key));
  if (forgot && misplaced.some(([key = '']) => at.keys.includes(key))) return null;
  return type.read(at, common, { agents, uses });
}
