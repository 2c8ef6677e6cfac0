import * as z from 'zod/mini';
import { expected, text } from '../../../config/parsing.js';
import { StepFailure } from '../../../sandbox/index.js';
import { type Environment, clip } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, type LimitsOf, defineAction } from '../define-action.js';
import { NO_NETWORK, overLimit, withTimeLimit } from '../limits.js';
import { VARIABLE_NAME, count, integerParameter, optional, seconds, textParameter } from '../parameters.js';
import { isCleartext, urlField } from './addresses.js';
import { sendRequest } from './send-request.js';

const MINUTE_MS = 60_000;
const A_NAME = "the name of a variable that holds the key, not the key's value";

const limitFields = {
  endpoint: urlField(['https', 'http']),
  api_key_env: z.optional(text(A_NAME, (name) => (VARIABLE_NAME.test(name) ? null : expected(A_NAME, undefined)))),
  max_requests_per_minute: z._default(count, 10),
  max_results: z._default(count, 10),
  max_bytes: z._default(count, 1_000_000),
  max_time_sec: z._default(seconds, 60),
};
type SearchLimits = LimitsOf<typeof limitFields>;

const answerSchema = z.object({
  results: z.array(z.object({ title: z.string(), url: z.string(), content: z.nullish(z.string()) })),
});

/** When each policy's recent requests were sent. */
const sent = new WeakMap<SearchLimits, number[]>();

export const webSearch: Action = defineAction({
  type: 'web.search',
  description: 'Searches the web. Gives the title, address and an excerpt of each result.',
  traits: { breadth: BREADTH.edits, lookup: {}, privateLimits: ['endpoint', 'api_key_env'] },
  parameters: {
    query: textParameter('What to search for', text('a query')),
    max_results: optional(integerParameter('How many results at most', count)),
  },
  limits: limitFields,
  refusals: { max_results: (value, limits) => overLimit(value, 'max_results', limits.max_results) },
  async inspect(_, limits, { env }) {
    const message = keyProblem(limits, env);
    return message ? [{ param: [], message }] : [];
  },
  async run({ query, max_results }, limits, { env, network, signal }) {
    const problem = network ? keyProblem(limits, env) : NO_NETWORK;
    if (problem) throw new StepFailure(problem);
    sent.set(limits, admit(sent.get(limits) ?? [], Date.now(), limits.max_requests_per_minute));
    const most = max_results ?? limits.max_results;
    const key = limits.api_key_env && env[limits.api_key_env]?.trim();
    const request = {
      url: limits.endpoint,
      headers: { 'content-type': 'application/json', ...(key ? { authorization: `Bearer ${key}` } : {}) },
      body: JSON.stringify({ query, max_results: most }),
      maxBytes: limits.max_bytes,
    };
    const time = { seconds: limits.max_time_sec, key: "the policy's max_time_sec" };
    const { status, body } = await withTimeLimit(time, signal, (bounded) => sendRequest(request, env, bounded));
    if (status >= 300) {
      throw new StepFailure(`${request.url.host} answered ${status}. Check the policy's endpoint and api_key_env.`);
    }
    const entries = resultsIn(body).map(({ title, url, content }) => `${title}\n${url}\n${clip(content ?? '', 1000)}`);
    return { output: entries.slice(0, most).join('\n\n').trim() || 'No results.' };
  },
});

/** The times of the last minute's requests, with one more at `now`. Refuses that one if the minute is full. */
export function admit(times: readonly number[], now: number, most: number): number[] {
  const recent = times.filter((time) => time > now - MINUTE_MS);
  if (recent.length < most) return [...recent, now];
  const wait = Math.ceil((Math.min(...recent) + MINUTE_MS - now) / 1000);
  throw new StepFailure(`This search is refused: the policy's max_requests_per_minute is ${most}. Wait ${wait} s.`);
}

function keyProblem({ endpoint, api_key_env: name }: SearchLimits, env: Environment): string | null {
  if (name === undefined) return null;
  if (isCleartext(endpoint)) return "The policy's endpoint is plain http, which would expose the key. Use https.";
  const key = env[name]?.trim();
  if (!key) return `${name} is not set, and the policy's api_key_env names it. Set it to the search service's key.`;
  return /^[!-~]+$/.test(key) ? null : `${name} holds a space or another character that no key has. Set it again.`;
}

function resultsIn(body: Buffer): z.output<typeof answerSchema>['results'] {
  try {
    return answerSchema.parse(JSON.parse(body.toString())).results;
  } catch {
    const format = '{"results": [{"title", "url", "content"}]}';
    throw new StepFailure(`The search's answer is not JSON of the form ${format}. Check the policy's endpoint.`);
  }
}
