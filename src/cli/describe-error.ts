import { plainText } from '../report/index.js';
import { type Environment, createRedactor, messageOf, plainMessage } from '../system/index.js';

/** What to tell the user of an error, with secrets masked. */
export async function describeError(error: unknown, env: Environment): Promise<string> {
  const stack = env.REVIEW_SWARM_DEBUG && error instanceof Error ? error.stack : undefined;
  const message =
    stack ??
    plainMessage(error) ??
    `Unexpected failure: ${messageOf(error)}. Please report it, with what REVIEW_SWARM_DEBUG=1 prints.`;
  return plainText(await createRedactor(env).text(message));
}
