import { UserError, codeOf } from '../../system/errors.js';

const TIMEOUT_MS = 15_000;
/** The connection was made, so the message may have arrived. */
const BROKEN_OFF = new Set(['ECONNRESET', 'UND_ERR_SOCKET']);

/** False if no reply came. It rejects if the message was not taken. The address is a secret, and is in no error. */
export async function postToSlack(webhook: string, text: string): Promise<boolean> {
  if (!URL.canParse(webhook) || !/^https?:\/\/[^/@]+(\/|$)/.test(webhook))
    throw new UserError("The Slack webhook is not an https URL. Copy it again from the Slack app's settings.");
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(webhook, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ text, unfurl_links: false, unfurl_media: false }),
    redirect: 'manual',
    signal,
  }).catch((error: unknown) => {
    const code = codeOf(error instanceof Error ? error.cause : error) ?? 'no connection';
    if (signal.aborted || BROKEN_OFF.has(code)) return null;
    throw new UserError(`Slack could not be reached (${code}). Check the webhook and the network.`);
  });
  await response?.body?.cancel();
  if (response && !response.ok) throw new UserError(`Slack answered ${response.status}. Check the webhook.`);
  return response !== null;
}
