/** A failure that the user can cure. The message says what happened, why, and what to change. */
export class UserError extends Error {
  override name = 'UserError';
}

/** The run was cancelled by a signal. */
export class Interrupted extends Error {
  override name = 'Interrupted';

  constructor() {
    super('The review was cancelled before it finished.');
  }
}

export function messageOf(error: unknown): string {
  return hasField(error, 'message') && typeof error.message === 'string' ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return hasField(error, 'code') && typeof error.code === 'string' ? error.code : undefined;
}

function hasField<Key extends string>(value: unknown, key: Key): value is Record<Key, unknown> {
  return typeof value === 'object' && value !== null && key in value;
}
