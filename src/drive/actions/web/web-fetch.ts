import * as z from 'zod/mini';
import { flag, list } from '../../../config/parsing.js';
import { StepFailure } from '../../../sandbox/index.js';
import { type Environment, plural } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, type LimitsOf, defineAction } from '../define-action.js';
import { withFile } from '../fs/workspace-files.js';
import { NO_NETWORK, withTimeLimit } from '../limits.js';
import { count, optional, pathParameter, seconds, textParameter } from '../parameters.js';
import { WEB_SCHEMES, hostField, redirectTarget, refuseUrl, urlField } from './addresses.js';
import { MAX_REDIRECTS, type WebAnswer, decodeBody, isRedirect, sendRequest } from './send-request.js';

const limitFields = {
  allowed_domains: list(hostField),
  allow_http: z._default(flag, false),
  max_bytes: z._default(count, 1_000_000),
  max_time_sec: z._default(seconds, 60),
};
type FetchLimits = LimitsOf<typeof limitFields>;

export const webFetch: Action = defineAction({
  type: 'web.fetch',
  description: 'Gets a URL, and gives its text or saves it to a file.',
  traits: { breadth: BREADTH.writes, lookup: { description: 'Gets a URL, and gives its text.' } },
  parameters: {
    url: textParameter('The address', urlField(WEB_SCHEMES)),
    save_to: optional(pathParameter('A file to save it to')),
  },
  limits: limitFields,
  refusals: { url: refuseUrl },
  async run({ url, save_to: path }, limits, { shell, env, network, signal }) {
    if (!network) throw new StepFailure(NO_NETWORK);
    const time = { seconds: limits.max_time_sec, key: "the policy's max_time_sec" };
    const answer = await withTimeLimit(time, signal, (bounded) => follow(url, limits, env, bounded));
    if (path === null) return { output: textOf(answer) };
    await withFile(shell.workspace, path, 'write', (file) => file.writeFile(answer.body));
    return { output: `Saved ${plural(answer.body.length, 'byte')} to ${path}.` };
  },
});

async function follow(start: URL, limits: FetchLimits, env: Environment, signal: AbortSignal): Promise<WebAnswer> {
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const answer = await sendRequest({ url, maxBytes: limits.max_bytes }, env, signal);
    if (answer.status < 300) return answer;
    if (!isRedirect(answer.status) || answer.location === null) {
      throw new StepFailure(`${url.origin}${url.pathname} answered ${answer.status}. Check the address.`);
    }
    url = redirectTarget(url, answer.location, limits);
  }
  throw new StepFailure(`${start.host} redirects more than ${MAX_REDIRECTS} times. Give the final address.`);
}

function textOf(answer: WebAnswer): string {
  const text = decodeBody(answer);
  if (text.includes('\0')) throw new StepFailure('The answer is not text. To keep it as a file, set save_to.');
  return text;
}
