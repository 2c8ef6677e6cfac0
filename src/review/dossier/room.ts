// How a model's context is shared out, in estimated tokens.

/** The standing instructions, the tools' definitions and a shipped brief. A test holds them to this. */
export const FIXED_TOKENS = 3800;

/** The part of `FIXED_TOKENS` that is for the brief. */
const SHIPPED_BRIEF = 1400;

/** With less, a request would hold a few lines of the diff. */
export const LEAST_ROOM = 500;

/** Of the room, what the probes' findings, the failed checks, the earlier rounds and people's comments may each take. */
export const TASK_SHARES = { probed: 0.05, checks: 0.02, earlier: 0.12, remarks: 0.06 };

/** What is left for the change and the conversation. A brief longer than the shipped ones takes from it. */
export function roomIn(contextTokens: number, longestBrief: number): number {
  return Math.max(LEAST_ROOM, contextTokens - FIXED_TOKENS - Math.max(0, longestBrief - SHIPPED_BRIEF));
}
