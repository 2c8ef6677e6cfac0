import { Outage, OutsideFault, type Patience, isOutOfTime, waitOut } from '../system/index.js';
import { type Conversation, type Model, ModelUnavailable } from './model.js';

/**
 * The same model, for work that can be resumed. A turn is sent again until an outage has passed, so the conversation
 * so far is not paid for twice. A model that stays unavailable rejects with an `OutsideFault`, which `onFault` sees.
 */
export function waitingForOutages(
  model: Model,
  { onFault, ...patience }: Omit<Patience, 'signal'> & { onFault?: (fault: OutsideFault) => void },
): Model {
  const patient = (conversation: Conversation): Conversation => ({
    async send(turn, options) {
      const { signal } = options;
      let last: ModelUnavailable | undefined;
      const onUnavailable = (error: ModelUnavailable): void => void (last = error);
      try {
        return await waitOut({ ...patience, signal }, () =>
          conversation.send(turn, { ...options, onUnavailable }).catch((error: unknown) => {
            const cause = last && isOutOfTime(signal) ? last : error;
            throw cause instanceof ModelUnavailable ? asOutsideFault(cause) : error;
          }),
        );
      } catch (error) {
        if (error instanceof OutsideFault) onFault?.(error);
        throw error;
      }
    },
  });
  return { ...model, converse: (prompt, tools) => patient(model.converse(prompt, tools)) };
}

export function asOutsideFault(error: ModelUnavailable): OutsideFault {
  if (!error.mayPass) return new OutsideFault(error.message, { cause: error });
  // The advice that follows the server's words is for someone who is not waiting.
  const what = /^.*\)\./s.exec(error.message)?.[0] ?? error.message;
  return new Outage(what, "Check the provider's status, its address and the network.");
}
