import type { ErrorObject } from 'ajv';
import { clip } from '../../system/index.js';
import type { JsonSchema } from './workflow.js';

/** What is wrong with a value, a sentence each. It fills the schema's defaults into the value. */
export type Validate = (value: unknown) => string[];

const MOST_FAULTS = 10;

/** An unknown keyword is refused: a misspelt `required` would otherwise check nothing. */
const OPTIONS = { allErrors: true, useDefaults: true, strictTypes: false, strictTuples: false, logger: false } as const;

/** Rejects if it is not a valid schema. It is read as draft-07, unless its `$schema` names 2020-12. */
export async function compileSchema({ $schema: draft, ...schema }: JsonSchema): Promise<Validate> {
  if (schema.$async) throw new Error('"$async" is not a part of JSON Schema');
  const Ajv = String(draft).includes('2020-12')
    ? (await import('ajv/dist/2020.js')).default.Ajv2020
    : (await import('ajv')).default.Ajv;
  const ajv = new Ajv(OPTIONS);
  (await import('ajv-formats')).default.default(ajv);
  const validate = ajv.compile(schema);
  return (value) => (validate(value) ? [] : (validate.errors ?? []).slice(0, MOST_FAULTS).map(describe));
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  const place = instancePath.slice(1).replaceAll('/', '.') || 'the value';
  return clip(`${place} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`, 300);
}
