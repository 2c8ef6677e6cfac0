// Vertex AI's streamRawPredict for Anthropic's models.
import { messages } from './messages.js';
import { refuseIf } from './rules.js';

export const GOOGLE = {
  region: 'us-east5',
  project: 'acme-reviews',
  token: 'loopback-google-token',
  expired: 'loopback-google-expired',
};
const ROUTE = /^\/v1\/projects\/([^/]+)\/locations\/([^/]+)\/publishers\/anthropic\/models\/([^/]+):streamRawPredict$/;
const STATUSES = {
  400: 'FAILED_PRECONDITION',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  503: 'UNAVAILABLE',
};

/** Google's streaming methods put an error in an array. */
export function googleError(code, message, reason?) {
  const details = reason && [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason }];
  return [{ error: { code, message, status: STATUSES[code] ?? 'INTERNAL', details } }];
}

function admit({ url, headers }, body) {
  const [, project, region, model] = ROUTE.exec(url.split('?')[0]) ?? [];
  refuseIf(!model, 'The requested URL was not found on this server.', 404);
  const invalid = 'Request had invalid authentication credentials. Expected OAuth 2 access token.';
  refuseIf(headers.authorization === `Bearer ${GOOGLE.expired}`, invalid, 401, 'ACCESS_TOKEN_EXPIRED');
  refuseIf(headers.authorization !== `Bearer ${GOOGLE.token}`, invalid, 401);
  refuseIf(project !== GOOGLE.project, `Permission denied on resource project ${project}.`, 403, 'CONSUMER_INVALID');
  refuseIf(region !== GOOGLE.region, `Publisher Model \`${model}\` is not servable in region ${region}.`);
  const raw = JSON.parse(body);
  refuseIf(!/^(vertex-)?\d{4}-\d\d-\d\d$/.test(raw.anthropic_version), 'anthropic_version: Field required');
  refuseIf('model' in raw, 'model: Extra inputs are not permitted');
  return { ...raw, model: decodeURIComponent(model) };
}

export const vertex = { ...messages, route: /^\/v1\/projects\//, admit, error: googleError };
