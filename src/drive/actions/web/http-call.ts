// The parameters and policy keys of http.request, and the request that they stand for.
import * as z from 'zod/mini';
import { about, convert, expand, expected, flag, list, number, oneOf, text } from '../../../config/parsing.js';
import type { ActionProblem } from '../action.js';
import type { LimitsOf } from '../define-action.js';
import { notListed } from '../limits.js';
import {
  type Parameter,
  type ParameterTable,
  count,
  flagParameter,
  mappingParameter,
  optional,
  pathParameter,
  seconds,
  textParameter,
  verbatim,
  withDefault,
} from '../parameters.js';
import { WEB_SCHEMES, hostField, refuseUrl, urlField } from './addresses.js';
import { HEADER_NAME, refuseSecretFor, secretField } from './bound-secret.js';
import type { HttpCall } from './exchange.js';

/** These could take a request, and its secret, to another host or method than the policy has seen. */
const OWN_HEADERS =
  /^(host|forwarded|x-forwarded-.*|x-(http-)?method(-override)?|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|accept-encoding|proxy-.*)$/i;

const methodField = expand(
  (value) => (typeof value === 'string' ? value.toUpperCase() : value),
  oneOf('method', ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE']),
);

const secretsField = list(secretField).check(
  z.refine((all) => new Set(all.map(({ env }) => env)).size === all.length, 'A variable is listed twice. Keep one.'),
);

export const limitFields = {
  allowed_domains: about('`host`, `*.host` or `host:port`, by name and for every redirect', list(hostField)),
  allowed_methods: about('The methods that a call may use', z._default(list(methodField), ['GET', 'HEAD'])),
  secrets: about('The secrets that a call may name, each with its `env` and `domains`', z._default(secretsField, [])),
  allow_http: about('Plain http to hosts other than loopback, and never with a secret', z._default(flag, false)),
  max_bytes: about('The size of the answer, counted after decompression', z._default(count, 1_000_000)),
  max_time_sec: about('The time limit of one try, in seconds', z._default(seconds, 60)),
};
export type HttpLimits = LimitsOf<typeof limitFields>;

export interface HttpValues {
  url: URL;
  method: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body: string | null;
  json: string | null;
  secret: string | null;
  ok_status: number[] | null;
  pending_status: number[] | null;
  repeatable: boolean;
  save_to: string | null;
}

function statusesParameter(description: string): Parameter<number[] | null> {
  const status = number('an HTTP status', (value) => Number.isInteger(value) && value >= 200 && value < 600);
  return optional({
    field: list(status),
    json: { type: 'array', items: { type: 'integer' }, description },
    required: true,
  });
}

const jsonField = convert(
  z.record(z.string(), z.unknown(), { error: ({ input }) => expected('a mapping', input) }),
  (value) => JSON.stringify(value),
);

export const parameters: ParameterTable<HttpValues> = {
  url: textParameter('The address', urlField(WEB_SCHEMES)),
  method: withDefault(textParameter('The method', methodField), 'GET'),
  query: withDefault(mappingParameter('Values to add to the address, which are escaped', /./, 'a name'), {}),
  headers: withDefault(mappingParameter('Headers', HEADER_NAME, "a header's name"), {}),
  body: optional(textParameter('The exact text to send', verbatim)),
  json: optional({
    field: jsonField,
    json: { type: 'object', description: 'A mapping to send as JSON, in place of body. Each value is sent as text' },
    required: true,
  }),
  secret: optional(textParameter("The env of one of the policy's secrets, to send with it", text("a variable's name"))),
  ok_status: statusesParameter('The statuses that are a success, if not 200 to 299'),
  pending_status: statusesParameter('The statuses that mean "not yet", for a wait step'),
  repeatable: withDefault(flagParameter('Whether a POST or PATCH does no harm if it arrives twice'), false),
  save_to: optional(pathParameter('A file to save the answer to')),
};

export const refusals = {
  url: refuseUrl,
  method: (method: string, { allowed_methods: methods }: HttpLimits): string | null =>
    methods.includes(method) ? null : notListed(method, 'allowed_methods', methods),
  secret(name: string | null, { secrets }: HttpLimits): string | null {
    const names = secrets.map(({ env }) => env);
    // The value may be the secret itself, given by mistake.
    return name === null || names.includes(name) ? null : notListed('This name', 'secrets', names);
  },
  headers(headers: Record<string, string>): string | null {
    const own = Object.keys(headers).find((name) => OWN_HEADERS.test(name));
    if (own) return `A call cannot set the header ${own}. Remove it.`;
    const [odd] = Object.entries(headers).find(([, value]) => !/^[\t -~]*$/.test(value.trim())) ?? [];
    return odd ? `The header ${odd} holds a line break or a character that is not ASCII. Send that in the body.` : null;
  },
};

/** What is wrong with parameters that are each valid. Those that are not known yet are left out. */
export function conflicts(values: Partial<HttpValues>, { secrets }: HttpLimits): ActionProblem[] {
  const { url, method, headers = {}, body, json } = values;
  const secret = secrets.find(({ env }) => env === values.secret);
  const sent = Object.entries({ body, json }).flatMap(([name, value]) => (typeof value === 'string' ? name : []));
  const clash = Object.keys(headers).find((name) => name.toLowerCase() === secret?.header.toLowerCase());
  const found = [
    ['secret', url && secret && refuseSecretFor(url, secret)],
    ['headers', clash && `The header ${clash} carries the secret. Remove it here.`],
    ['json', sent.length > 1 && 'There is a "body" too. Keep one.'],
    [sent[0], sent.length > 0 && (method === 'GET' || method === 'HEAD') && `A ${method} has no body. Set "method".`],
  ] as const;
  return found.flatMap(([param = '', message]) => (message ? { param: [param], message } : []));
}

export function callOf(values: HttpValues, { secrets }: HttpLimits): HttpCall {
  const url = new URL(values.url);
  const query = new URLSearchParams(values.query).toString();
  if (query) url.search += `${url.search ? '&' : ''}${query}`;
  const headers = Object.entries(values.headers).map(([name, value]) => [name.toLowerCase(), value.trim()]);
  return {
    url,
    method: values.method,
    headers: { ...(values.json !== null && { 'content-type': 'application/json' }), ...Object.fromEntries(headers) },
    body: values.json ?? values.body ?? undefined,
    secret: secrets.find(({ env }) => env === values.secret) ?? null,
  };
}
