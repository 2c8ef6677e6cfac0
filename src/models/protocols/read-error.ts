import { codeOf, messageOf, parseJson } from '../../system/index.js';

export interface ErrorFacts {
  /** False when the connection failed or was cut. */
  answered: boolean;
  status: number | undefined;
  /** All that the server said in words. It may repeat the key. */
  words: string;
  /** The names that the server gave the error, such as `overloaded_error`. */
  codes: string;
  /** How long the server asked us to wait. */
  waitMs: number | undefined;
}

const CODE_KEY = /^((__)?type|code|status|error_code|quotaId)$/;
/** What explains nothing. `input` is the request itself, which a validation error repeats. */
const IGNORED_KEY = /^(object|@type|input|ctx|links|headers|failed_generation|retryDelay|(request|user)_?id)$/i;
const DEEPEST = 12;
/** An error inside a stream has a type in place of a status. */
const STREAM_STATUS: [RegExp, number][] = [
  [/rate_limit/, 429],
  [/invalid_(request|prompt)|validationException/, 400],
  [/serviceUnavailableException/, 503],
];

/** Reads an error from either SDK by its shape, since telling their classes apart would load both. */
export function readError(thrown: unknown): ErrorFacts {
  const { status, error, headers } = Object(thrown) as { status?: number; error?: unknown; headers?: Headers };
  const answered = status !== undefined || error !== undefined;
  const leaves = leavesOf(error, '', 0);
  const under = (test: (key: string) => boolean): string[] => leaves.flatMap(([key, text]) => (test(key) ? text : []));
  // AWS names the error in a header, before a colon and an address.
  const codes = [...under((key) => CODE_KEY.test(key)), ...(headers?.get('x-amzn-errortype')?.split(':', 1) ?? [])];
  const said = [...under((key) => key === 'message'), ...under((key) => !CODE_KEY.test(key) && !IGNORED_KEY.test(key))];
  const words = [...new Set(said.length > 0 ? said : codes)].join('; ') || messageOf(thrown).replace(/^\d{3} /, '');
  const [delay] = under((key) => key === 'retryDelay');
  return {
    answered,
    status: status ?? statusIn(codes),
    words: answered ? words : rootCause(thrown),
    codes: codes.join(' '),
    waitMs: retryAfter(headers) ?? waitIn(delay ? `retry in ${delay}` : words),
  };
}

/** Every value in a body of any shape, with its key. A gateway often passes on its upstream's body as a JSON string. */
function leavesOf(value: unknown, key: string, depth: number): [key: string, text: string][] {
  if (depth > DEEPEST) return [];
  if (typeof value === 'number') return CODE_KEY.test(key) ? [[key, String(value)]] : [];
  if (typeof value === 'string') {
    const inner = /^\s*[[{]/.test(value) && !IGNORED_KEY.test(key) ? parseJson(value) : undefined;
    if (inner !== undefined) return leavesOf(inner, key, depth + 1);
    return value.trim() ? [[key, value]] : [];
  }
  if (typeof value !== 'object' || value === null || IGNORED_KEY.test(key)) return [];
  return Object.entries(value).flatMap(([name, each]) => leavesOf(each, Array.isArray(value) ? key : name, depth + 1));
}

function statusIn(codes: readonly string[]): number | undefined {
  const number = codes.find((code) => /^[45]\d\d$/.test(code));
  return number ? Number(number) : STREAM_STATUS.find(([type]) => type.test(codes.join(' ')))?.[1];
}

export function rootCause(error: unknown, depth = 0): string {
  const { cause } = Object(error) as { cause?: unknown };
  return cause && depth < 8 ? rootCause(cause, depth + 1) : messageOf(error) || (codeOf(error) ?? 'no reason given');
}

function retryAfter(headers: Pick<Headers, 'get'> | undefined): number | undefined {
  const after = headers?.get('retry-after') || 'absent';
  const waits = [Number(headers?.get('retry-after-ms') || NaN), Number(after) * 1000, Date.parse(after) - Date.now()];
  const wait = waits.find((ms) => Number.isFinite(ms));
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** As in "Please try again in 1m2.5s", or "Retry after 6 seconds". */
function waitIn(words: string): number | undefined {
  const match = /(?:retry|try again) (?:in|after) (?:(\d+)h)?(?:(\d+)m)?(\d+(?:\.\d+)?) ?(ms|s)/i.exec(words);
  if (!match) return undefined;
  const [, hours = 0, minutes = 0, amount, unit] = match;
  return (Number(hours) * 60 + Number(minutes)) * 60_000 + Number(amount) * (unit === 'ms' ? 1 : 1000);
}
