import * as z from 'zod/mini';
import { flag, list } from '../../../config/parsing.js';
import { StepFailure } from '../../../sandbox/index.js';
import { type Environment, plural } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, type LimitsOf, defineAction } from '../define-action.js';
import { withFile } from '../fs/workspace-files.js';
import { NO_NETWORK, notListed, switchedOff, withTimeLimit } from '../limits.js';
import { count, optional, pathParameter, seconds, textParameter } from '../parameters.js';
import { hostField, isCleartext, isHostListed, urlField, urlProblem } from './addresses.js';
import { type WebAnswer, sendRequest } from './send-request.js';

const SCHEMES = ['https', 'http'];
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MAX_REDIRECTS = 10;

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
    url: textParameter('The address', urlField(SCHEMES)),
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

function refuseUrl(url: URL, { allowed_domains, allow_http }: FetchLimits): string | null {
  if (!isHostListed(url, allowed_domains)) return notListed(url.host, 'allowed_domains', allowed_domains);
  return isCleartext(url) && !allow_http ? switchedOff('Plain http', 'allow_http') : null;
}

async function follow(start: URL, limits: FetchLimits, env: Environment, signal: AbortSignal): Promise<WebAnswer> {
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const answer = await sendRequest({ url, maxBytes: limits.max_bytes }, env, signal);
    if (answer.status < 300) return answer;
    if (!REDIRECTS.has(answer.status) || answer.location === null) {
      throw new StepFailure(`${url.origin}${url.pathname} answered ${answer.status}. Check the address.`);
    }
    const next = URL.canParse(answer.location, url.href) ? new URL(answer.location, url).href : answer.location;
    const refusal = urlProblem(next, SCHEMES) ?? refuseUrl(new URL(next), limits);
    if (refusal) throw new StepFailure(`${url.host} redirects elsewhere. ${refusal}`);
    url = new URL(next);
  }
  throw new StepFailure(`${start.host} redirects more than ${MAX_REDIRECTS} times. Give the final address.`);
}

function textOf({ body, contentType }: WebAnswer): string {
  const text = decode(body, /charset="?([\w-]+)/i.exec(contentType)?.[1]);
  if (text.includes('\0')) throw new StepFailure('The answer is not text. To keep it as a file, set save_to.');
  return text;
}

function decode(body: Buffer, charset: string | undefined): string {
  try {
    return new TextDecoder(charset).decode(body);
  } catch {
    return body.toString();
  }
}
