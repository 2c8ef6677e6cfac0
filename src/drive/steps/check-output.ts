import { isDeepStrictEqual } from 'node:util';
import { parseJson, withCommas } from '../../system/index.js';
import { compileSchema } from '../schema/compile-schema.js';
import type { JsonOutput } from '../schema/json-output.js';
import { findJson } from './find-json.js';
import type { AttemptResult, StepAttempt } from './step-type.js';

/** A step's JSON is kept whole in the journal. */
export const JSON_CHARACTERS = 1_000_000;

type Reading = { json: unknown } | { fault: string };

/** For a command or an action, all of whose output is the JSON. `mayBeJson`: with no schema, it is read if it is. */
export async function checkPrinted(
  attempt: StepAttempt,
  wanted: JsonOutput | null,
  result: AttemptResult,
  mayBeJson = false,
): Promise<AttemptResult> {
  if (result.failure !== null || result.stop) return result;
  const whole = (text: string): unknown[] => [parseJson(text.trim())];
  if (wanted) return settle(attempt, wanted, result, await read(wanted, result.output, whole));
  return mayBeJson && result.output.length <= JSON_CHARACTERS ? { ...result, json: whole(result.output)[0] } : result;
}

/** For an agent. `repair` asks it once more, given what is wrong. */
export async function checkReply(
  attempt: StepAttempt,
  wanted: JsonOutput | null,
  result: AttemptResult,
  repair: (fault: string) => Promise<AttemptResult>,
): Promise<AttemptResult> {
  if (!wanted || result.failure !== null || result.stop) return result;
  const first = await read(wanted, result.output, findJson);
  if ('json' in first) return { ...result, ...first };
  attempt.log(`${first.fault}\nThe agent is asked to repair it.\n`);
  const repaired = await repair(first.fault);
  if (repaired.failure !== null || repaired.stop) return repaired;
  return settle(attempt, wanted, repaired, await read(wanted, repaired.output, findJson));
}

/** The last value in the text is the answer, unless another one fits too. */
async function read({ schema }: JsonOutput, text: string, find: (text: string) => unknown[]): Promise<Reading> {
  if (text.length > JSON_CHARACTERS)
    return { fault: `The output is over ${withCommas(JSON_CHARACTERS)} characters, too long to be read as JSON.` };
  const values = find(text);
  const json = values.pop();
  if (json === undefined)
    return { fault: text.trim() ? 'The output is not valid JSON.' : 'The output is empty, and has to be JSON.' };
  const validate = await compileSchema(schema);
  const faults = validate(json);
  if (faults.length > 0) return { fault: ['The output does not fit its schema:', ...faults].join('\n- ') };
  const hasRival = values.some(
    (other) => other !== undefined && validate(other).length === 0 && !isDeepStrictEqual(other, json),
  );
  return hasRival ? { fault: 'The output holds several JSON values that fit, and they differ.' } : { json };
}

function settle(
  { log }: StepAttempt,
  { fallback }: JsonOutput,
  result: AttemptResult,
  reading: Reading,
): AttemptResult {
  if ('json' in reading) return { ...result, ...reading };
  if (fallback === undefined) return { ...result, failure: reading.fault };
  log(`${reading.fault}\nThe step goes on with its \`outputFallback\`: ${JSON.stringify(fallback)}\n`);
  return { ...result, json: fallback };
}
