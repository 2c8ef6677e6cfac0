import { FinalFailure, StepFailure } from '../../../sandbox/index.js';
import { Outage, OutsideFault, UserError, clip, digestOf, parseJson, withCommas } from '../../../system/index.js';
import { type ActionContext, type ActionOutcome, BREADTH, type CallingStep } from '../action.js';
import { type Action, defineAction, holdsTemplate } from '../define-action.js';
import { withFile } from '../fs/workspace-files.js';
import { withTimeLimit } from '../limits.js';
import { MOST_JSON_CHARACTERS, jsonOutcome, reachOutside } from '../outside.js';
import { maskerOf, secretProblem } from './bound-secret.js';
import { type HttpCall, exchange } from './exchange.js';
import { type HttpLimits, type HttpValues, callOf, conflicts, limitFields, parameters, refusals } from './http-call.js';
import { NoAnswer, type WebAnswer, decodeBody } from './send-request.js';

const NEVER_ARRIVED = /^(ECONNREFUSED|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const BROKEN_OFF = /^(ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/;
const NOT_REPEATED =
  'It may have arrived, so it is not sent again. Look at the service, and then use `drive retry`. If a repeat does no harm, set repeatable: true.';

interface Request {
  call: HttpCall;
  values: HttpValues;
  limits: HttpLimits;
  context: ActionContext;
  mask: (text: string) => string;
}

export const httpRequest: Action = defineAction({
  type: 'http.request',
  description:
    'Sends an HTTP request, with a secret of the policy if it names one. Gives the status, headers and body.',
  traits: { breadth: BREADTH.clones, outside: { forModels: true, secrets: secretsOf } },
  parameters,
  limits: limitFields,
  refusals,
  async inspect(values, limits, { env }) {
    const secret = limits.secrets.find((each) => each.env === values.secret);
    const lacking = secret && secretProblem(secret, env);
    return [...conflicts(values, limits), ...(lacking ? [{ param: [], message: lacking }] : [])];
  },
  async run(values, limits, context) {
    const [conflict] = conflicts(values, limits);
    if (conflict) throw new StepFailure(`${conflict.param.join('.')}: ${conflict.message}`);
    const call = callOf(values, limits);
    const lacking = call.secret && secretProblem(call.secret, context.env);
    if (lacking) throw new OutsideFault(lacking);
    const request = { call, values, limits, context, mask: maskerOf(limits.secrets, context.env) };
    return outcomeOf(await reachOutside(context, (step) => sendOnce(request, step)), request);
  },
});

function secretsOf(params: Record<string, unknown> | null, limits: Record<string, unknown>): string[] {
  const names = (limits as Partial<HttpLimits>).secrets?.map(({ env }) => env) ?? [];
  return params === null || holdsTemplate(params.secret) ? names : names.filter((name) => name === params.secret);
}

/** The journal says that a request which must not be repeated is under way, until it is known to have done nothing. */
async function sendOnce(request: Request, step: CallingStep): Promise<WebAnswer> {
  const { call, values } = request;
  if (values.repeatable || !['POST', 'PATCH'].includes(call.method)) return send(request, true);
  const key = `request ${digestOf([call.method, call.url, call.headers, call.body]).slice(0, 16)}`;
  if (step.earlier[key]) throw new FinalFailure(`The run was interrupted as it sent ${nameOf(call)}. ${NOT_REPEATED}`);
  await step.note(key, 'sent');
  const answer = await send(request, false).catch(async (error: unknown) => {
    if (error instanceof OutsideFault) await step.note(key, '');
    throw error;
  });
  if (values.pending_status?.includes(answer.status)) await step.note(key, '');
  return answer;
}

/** Resolves to an answer that is a success or pending. It rejects with an `OutsideFault` only if a repeat is safe. */
async function send({ call, values, limits, context, mask }: Request, mayRepeat: boolean): Promise<WebAnswer> {
  const time = { seconds: limits.max_time_sec, key: "the policy's max_time_sec" };
  const { answer, isFirst } = await withTimeLimit(time, context.signal, (bounded) =>
    exchange(call, limits, context.env, bounded),
  ).catch((error: unknown) => {
    if (!(error instanceof UserError) || context.signal.aborted) throw error;
    // The address of a redirect is the server's own text. A request that ran out of time may have arrived.
    throw new (mayRepeat ? StepFailure : FinalFailure)(mask(error.message));
  });
  const cure = "Check the service's status and the network.";
  if (answer instanceof NoAnswer) {
    const what = mask(answer.what);
    const isUnsent = NEVER_ARRIVED.test(answer.code);
    if (!isUnsent && !BROKEN_OFF.test(answer.code)) throw new StepFailure(mask(answer.message));
    throw mayRepeat || (isUnsent && isFirst) ? new Outage(what, cure) : new FinalFailure(`${what} ${NOT_REPEATED}`);
  }

  const { status } = answer;
  if (values.pending_status?.includes(status) || (values.ok_status?.includes(status) ?? status < 300)) return answer;
  const what = `${nameOf(call)} was answered ${status}.`;
  const isTrouble = [408, 429, 500, 502, 503, 504].includes(status);
  if (isTrouble && (mayRepeat || (status === 429 && isFirst))) throw new Outage(what, cure);
  if (status === 401 && call.secret && isFirst)
    throw new OutsideFault(`${what} Check ${call.secret.env}, and its header and format in the policy.`);
  const advice = isTrouble ? NOT_REPEATED : 'If that is no failure, list it in ok_status.';
  throw new (isTrouble ? FinalFailure : StepFailure)(
    `${what} ${advice}\n${clip(mask(decodeBody(answer)), 2000)}`.trim(),
  );
}

async function outcomeOf(answer: WebAnswer, { values, context, mask }: Request): Promise<ActionOutcome> {
  const { status } = answer;
  const shown = Object.entries(answer.headers).filter(([name]) => name !== 'set-cookie');
  const headers = Object.fromEntries(shown.map(([name, value]) => [mask(name), mask(value)]));
  if (values.pending_status?.includes(status)) return { ...jsonOutcome({ status, headers }), pending: true };
  if (values.save_to !== null) {
    // As latin1, every byte is one character, and comes back as it was.
    const bytes = Buffer.from(mask(answer.body.toString('latin1')), 'latin1');
    await withFile(context.shell.workspace, values.save_to, 'write', (file) => file.writeFile(bytes));
    return jsonOutcome({ status, headers, path: values.save_to, bytes: bytes.length });
  }

  const text = mask(decodeBody(answer));
  if (text.includes('\0')) throw new StepFailure('The answer is not text. To keep it as a file, set save_to.');
  const parsed = /json/i.test(answer.contentType) ? parseJson(text) : undefined;
  // Written afresh, since JSON has many ways to spell one character.
  const rewritten = parsed === undefined ? undefined : mask(JSON.stringify(parsed));
  const outcome = jsonOutcome({
    status,
    headers,
    body: rewritten === undefined ? text : (parseJson(rewritten) ?? rewritten),
  });
  if (outcome.output.length <= MOST_JSON_CHARACTERS) return outcome;
  throw new StepFailure(
    `The answer is longer than a step's output can be, ${withCommas(MOST_JSON_CHARACTERS)} characters. Set save_to, or ask for less.`,
  );
}

/** Without the query, which may be long or private. */
function nameOf({ method, url }: HttpCall): string {
  return `${method} ${url.origin}${url.pathname}`;
}
