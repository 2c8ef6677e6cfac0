import { flag, glob, text } from '../../config/parsing.js';
import { WORK_KEYS, readWork } from '../schema/command-or-action.js';
import { type Keys, defaulted, optional, readerOf, required, several } from '../schema/keys.js';
import { type DraftPart, Uses } from '../schema/uses.js';
import { readNames, safeName, timeout, unfilled } from '../schema/value-fields.js';
import type { WorkflowPreparation } from '../schema/workflow.js';
import { YamlNode } from '../schema/yaml-node.js';
import { EXPORTS, VARIABLES, readExports, readVariables } from './read-variables.js';

export const PREPARATION_KEYS = {
  name: required("Follows the same rules as a step's name", safeName),
  ...WORK_KEYS,
  usual: defaulted("Install the repository's dependencies in the usual way, in place of `command`", flag, false),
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

/** The usual install brings its own. */
const NOT_WITH_USUAL = [...Object.keys(WORK_KEYS), 'inputs', 'produces', 'exports'];

export function readPreparations(list: YamlNode): DraftPart<WorkflowPreparation>[] {
  const items = list.mappings('a preparation: a mapping with a "name", and a "command" or an "action"');
  const names = readNames(items, 'preparation', safeName);
  return items.map((at, i) => {
    at.mapping(Object.keys(PREPARATION_KEYS));
    const read = readerOf(at, PREPARATION_KEYS);
    const uses = new Uses();
    const usual = read('usual');
    for (const key of usual ? NOT_WITH_USUAL.filter((each) => at.get(each).present) : [])
      at.get(key).report(
        `The usual install takes no "${key}". Move it to a preparation of its own, or remove "usual".`,
      );
    const value = {
      name: names[i] ?? '',
      usual,
      work: usual ? { command: '' } : readWork(at, uses),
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
