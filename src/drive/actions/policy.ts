import * as z from 'zod/mini';
import { type Field, convert, expand, expected, glob, list, mapping, splitIssue } from '../../config/parsing.js';
import { clip, unknownName } from '../../system/index.js';
import type { PermittedAction, Policy } from './action.js';
import { actionTraits, allActions } from './all-actions.js';
import { customAction } from './custom-action.js';
import { scalarsAsText } from './define-action.js';

type PolicyEntry = [type: string, action: PermittedAction];

/** An entry's `type` chooses its schema. A bare name stands for an entry with no limits. */
const entryField: Field<PolicyEntry> = z.transform((written: unknown, { issues }): PolicyEntry => {
  const refuse = (path: PropertyKey[], message: string): never => {
    issues.push({ code: 'custom', path, message, input: written });
    return z.NEVER;
  };
  const entry: Record<string, unknown> = typeof written === 'string' ? { type: written } : Object(written);
  const { type } = entry;
  if (typeof type !== 'string') return refuse(['type'], expected("an action's type", type));
  const field = allActions.find((action) => action.type === type)?.entry ?? ('command' in entry ? customAction : null);
  if (!field) return refuse(['type'], noHandler(type));
  const result = field.safeParse(entry);
  if (result.success) return [type, result.data];
  for (const { path, message } of result.error.issues.flatMap(splitIssue)) refuse(path, message);
  return z.NEVER;
});

const entriesField = list(entryField).check(({ value, issues }) => {
  for (const [i, [type]] of value.entries()) {
    if (value.findIndex(([other]) => other === type) === i) continue;
    issues.push({ code: 'custom', path: [i, 'type'], message: `${type} is listed twice. Keep one.`, input: type });
  }
});

/** A policy lists all that is allowed, unless it only adds to the deny list. */
export const policyField: Field<Policy> = convert(
  expand(scalarsAsText, mapping('policy key', { deny: z._default(list(glob), []), actions: z.optional(entriesField) })),
  ({ deny, actions }) => ({
    deny,
    actions: actions ? new Map(actions) : deny.length > 0 ? defaultPolicy.actions : new Map(),
  }),
);

export const defaultPolicy: Policy = {
  deny: [],
  actions: new Map(
    allActions.filter(({ confined }) => confined).map(({ type, entry }) => [type, entry.parse({ type })]),
  ),
};

export function noHandler(type: string, policy?: Policy): string {
  const known = new Set([...allActions.map((action) => action.type), ...(policy?.actions.keys() ?? [])]);
  const cure = 'An action of your own is declared in policy.actions, with a command.';
  return `No handler has this name. ${unknownName('action', clip(type, 60), [...known])} ${cure}`;
}

export interface AllowedAction {
  type: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
  /** What the policy says of it, on one line. May be empty. */
  limits: string;
}

/** What a model may be told of: each is allowed, and has a handler. */
export function allowedActions(policy: Policy): AllowedAction[] {
  const offered = [...policy.actions].filter(([type]) => actionTraits(type).outside?.forModels !== false);
  return offered.map(([type, { description, parameters, limits }]) => ({
    type,
    description,
    parameters,
    limits: Object.entries(limits)
      .filter(([key, value]) => value !== undefined && !actionTraits(type).privateLimits?.includes(key))
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
      .join('; '),
  }));
}

/** A tool's name cannot hold a dot. */
export function toolName(type: string): string {
  return type.replace(/\W/g, '_');
}
