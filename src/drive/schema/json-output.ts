import { expected } from '../../config/parsing.js';
import type { Keys } from './keys.js';
import type { JsonSchema } from './workflow.js';
import { type YamlNode, isMapping } from './yaml-node.js';

/** A step's `output` and `outputFallback`. */
export interface JsonOutput {
  schema: JsonSchema;
  /** Undefined if there is none. */
  fallback: unknown;
}

export const OUTPUT_KEYS = {
  output: {
    description: 'A JSON Schema that [its output](flow.md#json-output) must fit',
    holds: { json: { type: 'object' } },
  },
  outputFallback: {
    description: 'The value to go on with if the output does not fit',
    holds: { json: { type: ['object', 'array', 'string', 'number', 'boolean'] } },
    unset: 'the attempt fails',
  },
} satisfies Keys;

/** `checked` gets what has yet to be checked as a schema. */
export function readOutput(at: YamlNode, checked: { at: YamlNode; output: JsonOutput }[]): JsonOutput | null {
  const [written, fallback] = [at.get('output'), at.get('outputFallback')];
  if (!written.present) {
    if (fallback.present) fallback.report('This stands in for output that does not fit a schema. Add "output".');
    return null;
  }
  const schema = written.json;
  if (!isMapping(schema)) written.report(expected('a JSON Schema, such as { type: object }', written.value));
  const output = { schema: isMapping(schema) ? schema : {}, fallback: fallback.present ? fallback.json : undefined };
  checked.push({ at, output });
  return output;
}
