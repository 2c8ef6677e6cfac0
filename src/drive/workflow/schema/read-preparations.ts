import { flag, glob, text } from '../../../config/fields.js';
import type { Preparation } from '../workflow.js';
import type { Entry } from './entry.js';
import { readNames } from './read-names.js';
import { readExports, readVariables } from './read-variables.js';
import { WORK_KEYS, readWork } from './read-work.js';
import { type Part, Uses } from './uses.js';
import { safeName, timeout, unfilled } from './value-fields.js';

const KEYS = ['name', ...WORK_KEYS, 'inputs', 'produces', 'exports', 'env', 'network', 'timeoutMs'];

export function readPreparations(list: Entry): Part<Preparation>[] {
  const items = list.mappings('a preparation: a mapping with a "name", and a "command" or an "action"');
  const names = readNames(items, 'preparation', safeName);
  return items.map((at, i) => {
    at.mapping(KEYS);
    const uses = new Uses();
    const value = {
      name: names[i] ?? '',
      work: readWork(at, uses),
      inputs: at.get('inputs').list(glob),
      produces: at.get('produces').list(text('a path', unfilled)),
      exports: readExports(at.get('exports')),
      env: readVariables(at.get('env')),
      network: at.get('network').optional(flag) ?? true,
      timeoutMs: at.get('timeoutMs').optional(timeout) ?? null,
    };
    return { at, value, uses };
  });
}
