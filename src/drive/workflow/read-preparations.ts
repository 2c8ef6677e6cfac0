import { flag, glob, text } from '../../config/parsing.js';
import type { Preparation } from '../../sandbox/index.js';
import { WORK_KEYS, readWork } from '../schema/command-or-action.js';
import { type Keys, defaulted, optional, readerOf, required, several } from '../schema/keys.js';
import { type DraftPart, Uses } from '../schema/uses.js';
import { readNames, safeName, timeout, unfilled } from '../schema/value-fields.js';
import { YamlNode } from '../schema/yaml-node.js';
import { EXPORTS, VARIABLES, readExports, readVariables } from './read-variables.js';

export const PREPARATION_KEYS = {
  name: required("Follows the same rules as a step's name", safeName),
  ...WORK_KEYS,
  inputs: several('Patterns of the files that key its cache', glob),
  produces: several('Paths that must exist afterwards', text('a path', unfilled)),
  exports: { description: 'Variables for the step', holds: EXPORTS },
  env: { description: 'Added to `sandbox.env`', holds: VARIABLES },
  network: defaulted(
    'Whether it may use the network. Only an isolated sandbox can enforce `false` on a command',
    flag,
    true,
  ),
  timeoutMs: optional('Its time limit', timeout),
} satisfies Keys;

export function readPreparations(list: YamlNode): DraftPart<Preparation>[] {
  const items = list.mappings('a preparation: a mapping with a "name", and a "command" or an "action"');
  const names = readNames(items, 'preparation', safeName);
  return items.map((at, i) => {
    at.mapping(Object.keys(PREPARATION_KEYS));
    const read = readerOf(at, PREPARATION_KEYS);
    const uses = new Uses();
    const value = {
      name: names[i] ?? '',
      work: readWork(at, uses),
      inputs: read('inputs'),
      produces: read('produces'),
      exports: readExports(at.get('exports')),
      env: readVariables(at.get('env')),
      network: read('network'),
      timeoutMs: read('timeoutMs') ?? null,
    };
    return { at, value, uses };
  });
}
