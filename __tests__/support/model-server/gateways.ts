// Azure OpenAI and Gemini, which serve OpenAI's protocols at paths of their own, with errors of their own.
import { chat } from './chat.js';
import { responses } from './responses.js';
import { refuseIf } from './rules.js';
import { googleError } from './vertex.js';

export const AZURE_KEY = 'loopback-azure-key';
export const GEMINI_KEY = 'loopback-gemini-key';

export const azure = {
  ...responses,
  route: /^\/(openai\/|responses$)/,
  error: (status, message, code) => ({ error: { code: code ?? String(status), message } }),
  admit({ url, headers }, body) {
    refuseIf(url.split('?')[0] !== '/openai/v1/responses', 'Resource not found', 404);
    const key = headers['api-key'] ?? headers.authorization?.replace(/^Bearer /, '');
    refuseIf(key !== AZURE_KEY, 'Access denied due to invalid subscription key or wrong API endpoint.', 401);
    const raw = JSON.parse(body);
    refuseIf(
      raw.model !== 'reviews',
      'The API deployment for this resource does not exist.',
      404,
      'DeploymentNotFound',
    );
    return raw;
  },
};

/** What it asks of a conversation, such as its thought signatures, is in chat-services.ts. */
export const gemini = {
  ...chat,
  route: /^\/v1beta\//,
  error: googleError,
  admit({ url, headers }, body) {
    refuseIf(url !== '/v1beta/openai/chat/completions', 'Not found', 404);
    const isValid = headers.authorization === `Bearer ${GEMINI_KEY}`;
    refuseIf(!isValid, 'API key not valid. Please pass a valid API key.', 400, 'API_KEY_INVALID');
    const raw = JSON.parse(body);
    refuseIf(!raw.model.startsWith('gemini-'), `models/${raw.model} is not found for API version v1main`, 404);
    return raw;
  },
};
