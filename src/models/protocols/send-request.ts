import { mebibytes, plural } from '../../system/index.js';
import { ModelError, ModelUnavailable, type Reply, type SendOptions, type Usage, noUsage } from '../model.js';
import { type RequestFault, busy, diagnose, overflow, quoteServer, refusal } from './diagnose.js';
import type { Endpoint } from './endpoint.js';
import { MAX_REPLY_BYTES, MAX_TOOL_CALLS, ReplyTooLarge } from './reply-limits.js';
import { type RequestQueue, pause, withJitter } from './request-queue.js';

/**
 * How many faults of each kind end the asking, and the first wait when the server names none. A busy server is waited
 * for until the deadline: how often it turns a request away depends on how many others are asking.
 */
const PATIENCE = {
  final: { faults: 1, firstWaitMs: 0 },
  transient: { faults: 3, firstWaitMs: 500 },
  // A 503 that gives no reason may be an overload, or a server that is down for good.
  unavailable: { faults: 5, firstWaitMs: 1000 },
  'rate-limit': { faults: Infinity, firstWaitMs: 1000 },
};
/** A longer wait than this, at once or in all, is a daily cap. A drive step may have no deadline that would end it. */
const LONGEST_WAIT_MS = 60 * 60_000;
const LONGEST_BACKOFF_MS = 30_000;
const NOTABLE_WAIT_MS = 10_000;

/** Makes one request. `billed` takes what it has cost so far, in case it then throws. */
type RequestAttempt<Item> = (signal: AbortSignal, billed: (usage: Usage) => void) => Promise<ProtocolReply<Item>>;

/** Repeats a request until it gives a usable answer, patience runs out, or the signal aborts. */
export async function sendRequest<Item>(
  endpoint: Endpoint,
  queue: RequestQueue,
  options: SendOptions,
  attempt: RequestAttempt<Item>,
): Promise<ProtocolReply<Item>> {
  const faults = { final: 0, transient: 0, unavailable: 0, 'rate-limit': 0 };
  let waitedMs = 0;
  let isReportedLater = false;
  for (let requests = 1; ; requests++) {
    const step = await queue.run(options.signal, async (signal) => {
      const result = await tryOnce(endpoint, attempt, signal, options);
      if ('ending' in result) return result;
      if (result.error instanceof ModelUnavailable) options.onUnavailable?.(result.error);
      const patience = PATIENCE[result.kind];
      const count = ++faults[result.kind];
      const waitMs = waitAfter(count, result.waitMs, patience.firstWaitMs);
      if (count >= patience.faults || waitedMs + waitMs > LONGEST_WAIT_MS) throw giveUp(result, requests);
      // A caller that waits out outages reports this one itself, in the server's own words.
      isReportedLater = result.kind === 'unavailable' && result.waitMs === undefined && !!options.onUnavailable;
      // Before the slot is released, so that the next in the queue does not run into the same limit.
      if (result.kind === 'rate-limit') queue.holdOff(waitMs);
      return waitMs;
    });
    if (typeof step !== 'number') return step;
    waitedMs += step;
    if (waitedMs >= NOTABLE_WAIT_MS && !isReportedLater) options.onNotice(waitingNotice(endpoint));
    await pause(withJitter(step), options.signal);
  }
}

/** A quota of nothing looks like any other rate limit, and then this notice is all that explains the deadline. */
function waitingNotice({ name, quotaCure }: Endpoint): string {
  return `${name} is busy or over its rate limit: waiting to retry.${quotaCure ? ` ${quotaCure}` : ''}`;
}

/** A wait that the server names has a floor that doubles too, so that `retry-after: 0` cannot make a busy loop. */
export function waitAfter(faults: number, namedMs: number | undefined, firstWaitMs: number): number {
  const backoff = (firstMs: number): number => Math.min(firstMs * 2 ** (faults - 1), LONGEST_BACKOFF_MS);
  return namedMs === undefined ? backoff(firstWaitMs) : Math.max(namedMs, backoff(1));
}

async function tryOnce<Item>(
  endpoint: Endpoint,
  attempt: RequestAttempt<Item>,
  signal: AbortSignal,
  options: SendOptions,
): Promise<ProtocolReply<Item> | RequestFault> {
  let usage: Usage = { ...noUsage(), requests: 1 };
  const failed = (): void => options.onFailedRequest?.(usage);
  // An abort is reported as it happens: the caller does not wait for the SDK to unwind.
  signal.addEventListener('abort', failed);
  let fault: RequestFault | null;
  try {
    const answer = await attempt(signal, (soFar) => (usage = soFar));
    usage = answer.usage;
    fault = faultIn(answer, endpoint);
    if (!fault) return answer;
  } catch (error) {
    fault = diagnose(error, endpoint);
  } finally {
    signal.removeEventListener('abort', failed);
  }
  signal.throwIfAborted();
  failed();
  return fault;
}

function giveUp({ error, kind }: RequestFault, requests: number): ModelError {
  if (kind === 'final') return error;
  const message = requests === 1 ? error.message : `${error.message} Tried ${requests} times.`;
  // A rate limit is given up on only when it lasts for longer than anyone would wait.
  return error instanceof ModelUnavailable
    ? new ModelUnavailable(message, kind !== 'rate-limit')
    : new ModelError(message);
}

/** What one request brought back, in terms common to the protocols. */
export interface ProtocolReply<Item> extends Reply {
  /** `stopped` is a stream that ended, for any other reason, before the model did. */
  ending: 'complete' | 'refused' | 'cut' | 'overflow' | 'busy' | 'stopped';
  /** The provider's own words for an ending other than `complete`. */
  detail?: string | null;
  /** The reply as the next request repeats it. */
  items: Item[];
}

function sizeOf({ text, calls }: Reply): number {
  return calls.reduce((sum, call) => sum + Buffer.byteLength(call.arguments), Buffer.byteLength(text));
}

/** Why an answer cannot be used. Part of an answer is never used: it could lack the one finding that matters. */
function faultIn(answer: ProtocolReply<unknown>, endpoint: Endpoint): RequestFault | null {
  const { name, secrets } = endpoint;
  const said = `(${quoteServer(answer.detail || 'no reason given', secrets)})`;
  const fault = (kind: RequestFault['kind'], message: string): RequestFault => ({
    kind,
    error: new ModelError(message),
  });
  const tooLarge = (amount: string): RequestFault => ({ kind: 'final', error: new ReplyTooLarge(name, amount) });
  switch (answer.ending) {
    case 'refused':
      return { kind: 'final', error: refusal(name, said) };
    case 'busy':
      return busy(endpoint, said);
    case 'cut':
      return fault(
        'final',
        `The reply from ${name} was cut at the token limit. Lower \`effort\`, or use a model with more room or a smaller change.`,
      );
    case 'overflow':
      return { kind: 'final', error: overflow(name, said) };
    case 'stopped': {
      const message = `The stream from ${name} stopped before the reply was complete ${said}. Run again.`;
      return { kind: 'transient', error: new ModelUnavailable(message, true) };
    }
    case 'complete':
      if (sizeOf(answer) > MAX_REPLY_BYTES) return tooLarge(mebibytes(MAX_REPLY_BYTES));
      if (answer.calls.length > MAX_TOOL_CALLS) return tooLarge(plural(MAX_TOOL_CALLS, 'tool call'));
      if (answer.text.trim() || answer.calls.length > 0) return null;
      return fault('transient', `${name} gave an empty reply. Run again, or choose another model.`);
  }
}
