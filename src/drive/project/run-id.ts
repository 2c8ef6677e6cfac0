import { randomBytes } from 'node:crypto';
import { UserError, clip } from '../../system/index.js';

/** An id becomes the name of a folder, of refs and of a branch, and is written unquoted into commands. */
export const RUN_ID = /^[A-Za-z\d][\w-]{0,63}$/;

/** The id that the jobs of an exported workflow share. */
export const EXPORTED_ID = /^actions-/;

export function newRunId(): string {
  const [day, time = '', ms = ''] = new Date().toISOString().replace(/[-:]/g, '').split(/[T.Z]/);
  return `${day}-${time}-${ms}${randomBytes(2).toString('hex')}`;
}

/** Refuses an id that a user has chosen, unless it is safe and cannot be taken for another. */
export function checkRunId(id: string, others: readonly string[]): void {
  const refuse = (why: string): never => {
    throw new UserError(`${JSON.stringify(clip(id, 80))} cannot be a run's id. ${why}`);
  };
  if (!RUN_ID.test(id)) refuse('Use at most 64 letters, digits, "-" and "_", and start with a letter or digit.');
  if (/^(latest$|actions-|prepare-)/i.test(id))
    refuse('Drive itself uses "latest", and ids that start with "actions-" or "prepare-". Choose another.');
  // Some file systems do not tell case apart.
  const twin = others.find((other) => other !== id && other.toLowerCase() === id.toLowerCase());
  if (twin !== undefined) refuse(`It differs only in case from the run ${twin}. Use that id, or choose another.`);
}
