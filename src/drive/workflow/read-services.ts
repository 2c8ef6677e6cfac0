import { text } from '../../config/parsing.js';
import { SERVICE_TIMEOUT_MS } from '../../sandbox/index.js';
import { containerRun } from '../actions/container/container-run.js';
import { type Keys, defaulted, optional, readerOf, required } from '../schema/keys.js';
import { type DraftPart, Uses } from '../schema/uses.js';
import { leavesWorkspace, readNames, safeName, timeout, unfilled, unknownAmong } from '../schema/value-fields.js';
import type { WorkflowService } from '../schema/workflow.js';
import type { YamlNode } from '../schema/yaml-node.js';
import { EXPORTS, readExports } from './read-variables.js';

export const SERVICE_KEYS = {
  name: required("Follows the same rules as a step's name", safeName),
  command: optional('A bash command that runs the service, and stays in the foreground', text('a bash command')),
  compose: optional(
    "A Compose file, from the workspace's root, in place of `command`",
    text('a path', (path) => unfilled(path) ?? leavesWorkspace(path)),
  ),
  ready: optional(
    'A bash command that passes once the service is ready. A `command` needs one',
    text('a bash command'),
    "a Compose file's health checks",
  ),
  env: { description: 'Variables for its commands, or for `${NAME}` in its Compose file', holds: EXPORTS },
  timeoutMs: defaulted('How long it may take to be ready', timeout, SERVICE_TIMEOUT_MS),
} satisfies Keys;

export const STEP_SERVICES = {
  description: "The [services](services.md) that it gets. They keep the file's order",
  holds: text('a name'),
  list: true,
  unset: 'all',
} as const;

export function readServices(list: YamlNode): DraftPart<WorkflowService>[] {
  const items = list.mappings('a service: a mapping with a "name", and a "command" or a "compose" file');
  const names = readNames(items, 'service', safeName);
  return items.map((at, i) => {
    at.mapping(Object.keys(SERVICE_KEYS));
    const read = readerOf(at, SERVICE_KEYS);
    const [command, compose, ready] = [read('command'), read('compose'), read('ready')];
    const has = (key: string): boolean => at.get(key).present;
    if (has('command') && has('compose')) at.get('compose').report('There is a "command" too. Keep one.');
    else if (!has('command') && !has('compose')) at.report('This service needs a "command" or a "compose" file.');
    else if (has('command') && !has('ready'))
      at.report('This service needs "ready": a command that passes once the service answers.');

    const uses = new Uses();
    if (command !== undefined) uses.commands.push({ at: at.get('command'), command, optional: false });
    if (ready !== undefined) uses.commands.push({ at: at.get('ready'), command: ready, optional: false });
    if (compose !== undefined) uses.needs.push({ at: at.get('compose'), type: containerRun.type });
    const common = { name: names[i] ?? '', env: readExports(at.get('env')), timeoutMs: read('timeoutMs') };
    const value =
      compose === undefined
        ? { ...common, command: command ?? '', ready: ready ?? '' }
        : { ...common, compose, ready: ready ?? null };
    return { at, value, uses };
  });
}

/** A step's `services`. `declared` has the names of the file's. */
export function readStepServices(at: YamlNode, declared: readonly string[]): string[] {
  const listed = at.list(text('a name', (name) => unknownAmong('service', name, declared)));
  return declared.filter((name) => !at.present || listed.includes(name));
}
