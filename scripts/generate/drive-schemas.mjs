import { customAction } from '../../src/drive/actions/custom-action.js';
import { policyField } from '../../src/drive/actions/policy.js';
import { STEP_TYPES } from '../../src/drive/steps/all-steps.js';
import { CHANGE_KEYS } from '../../src/drive/workflow/merge-files.js';
import { FILE_KEYS } from '../../src/drive/workflow/read-draft.js';
import { DEFAULT_TYPE, STEP_KEYS } from '../../src/drive/workflow/read-steps.js';
import { actions } from './action-keys.mjs';
import { either, fieldSchema, mappingSchema, orNull, ref, when } from './json-schema.mjs';
import { keysIn, mapValues } from './key-of.mjs';

const TEMPLATE = { type: 'string', pattern: String.raw`\{\{` };

const named = ({ type, description }) => ({ const: type, description });
const has = (key, value = { not: { type: 'null' } }) => ({ required: [key], properties: { [key]: value } });
const withKey = (key, json) => ({ ...key, holds: { json } });

export function driveSchemas() {
  const definitions = {
    step: stepSchema(),
    preparation: withWork(keysIn(FILE_KEYS.prepare)),
    work: workSchema(),
    // The policy may declare others, and may be in another file.
    actionName: either(...actions.map(named), { type: 'string' }),
    policy: policySchema(),
    policyEntry: entrySchema(),
  };
  const file = mappingSchema({ ...FILE_KEYS, prepare: withKey(FILE_KEYS.prepare, ref('preparation')) });
  return {
    workflow: { ...extensible(file), definitions },
    policy: { ...orNull(definitions.policy), definitions: { policyEntry: definitions.policyEntry } },
  };
}

/** In a file that extends another, an item of a list needs only its name, and its type may be the inherited one. */
function extensible({ required, properties, ...file }) {
  const change = (keys, added = CHANGE_KEYS) => ({
    holds: { keys: { ...mapValues(keys, (key) => ({ ...key, required: false })), name: keys.name, ...added } },
    list: true,
  });
  const ofTypes = Object.assign({}, ...[...STEP_TYPES.values()].map(({ keys }) => keys));
  const type = withKey(STEP_KEYS.type, { enum: [...STEP_TYPES.keys()] });
  const steps = change({ ...ofTypes, ...STEP_KEYS, type });
  const { remove } = CHANGE_KEYS;
  const changes = mappingSchema({
    prepare: change(keysIn(FILE_KEYS.prepare)),
    agents: change(keysIn(FILE_KEYS.agents), { remove }),
    workflows: change({ ...keysIn(FILE_KEYS.workflows), steps }, { remove }),
  }).properties;
  return {
    ...file,
    properties: { ...properties, ...mapValues(changes, (_, key) => ({ description: properties[key].description })) },
    ...when(has('extends'), { properties: changes }),
    else: { required, properties: mapValues(changes, (_, key) => properties[key]) },
  };
}

function withWork(keys) {
  return { ...mappingSchema(keys), ...('action' in keys && { allOf: [ref('work')] }) };
}

/** `type` chooses the keys that may stand beside the common ones. */
function stepSchema() {
  const types = [...STEP_TYPES].map(([type, row]) => ({ type, ...row }));
  const type = withKey(STEP_KEYS.type, either(...types.map(named)));
  const needsValue = when(has('type', { not: { const: 'exit_code' } }), has('value'));
  const verification = withKey(STEP_KEYS.verification, {
    ...mappingSchema(keysIn(STEP_KEYS.verification)),
    ...needsValue,
  });
  const { additionalProperties: _, ...common } = mappingSchema({ ...STEP_KEYS, type, verification });
  const branches = types.map(({ type: name, keys }) => {
    const own = withWork(keys);
    const chosen =
      name === DEFAULT_TYPE ? { properties: { type: { enum: [name, null] } } } : has('type', { const: name });
    return when(chosen, { ...own, properties: { ...mapValues(STEP_KEYS, () => ({})), ...own.properties } });
  });
  return { ...common, allOf: branches };
}

/** A command or an action, which chooses its `params`. A parameter that holds a template is not known yet. */
function workSchema() {
  const calls = actions.map(({ type, params }) => {
    const open = mapValues(params, (key) => withKey(key, either(fieldSchema(key.holds), TEMPLATE)));
    const schema = mappingSchema(open);
    return when(
      has('action', { const: type }),
      schema.required ? has('params', schema) : { properties: { params: orNull(schema) } },
    );
  });
  const needsCommand = { not: { anyOf: [has('action'), has('usual', { const: true })] } };
  const oneKind = [when(needsCommand, { required: ['command'] }), when(has('command'), NO_ACTION)];
  return { allOf: [...oneKind, ...calls] };
}

const NO_ACTION = { properties: { action: { type: 'null' }, params: { type: 'null' } } };

function policySchema() {
  const keys = keysIn({ holds: policyField });
  return mappingSchema({
    ...keys,
    deny: { ...keys.deny, description: "Patterns to add to the diff guard's deny list" },
    actions: { description: 'All the actions that are allowed', holds: { json: ref('policyEntry') }, list: true },
  });
}

/** A built-in action with its limits, its bare name if it needs none, or an action of the team's own. */
function entrySchema() {
  const bare = actions.filter(({ limits }) => !Object.values(limits).some((key) => key.required));
  const type = { holds: { json: {} }, required: true };
  const builtIn = actions.map((action) =>
    when(has('type', { const: action.type }), mappingSchema({ type, ...action.limits })),
  );
  const own = { allOf: [has('command'), { not: has('type', { enum: actions.map((action) => action.type) }) }] };
  const ownOrKnown = { ...when(own, fieldSchema(customAction)), else: has('type', either(...actions.map(named))) };
  return either({ type: 'object', allOf: [ownOrKnown, ...builtIn] }, ...bare.map(named));
}
