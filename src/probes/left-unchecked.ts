import { UserError } from '../system/errors.js';
import type { ProbeContext } from './probe.js';

/** Says that a limit kept a rule from part of the change. A rule that gates must not pass that part unread. */
export function leftUnchecked({ severity, notice }: ProbeContext, what: string, cure: string): void {
  if (severity === 'blocker') throw new UserError(`${what} ${cure}`);
  notice(what);
}

export const SHRINK_OR_IGNORE =
  "Split the file or shorten its lines, or list it under `ignore` in the base branch's config.";
