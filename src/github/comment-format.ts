import * as z from 'zod/mini';

const MAX_COMMENT_LENGTH = 65_536;

const stateSchema = z.object({
  /** The commit that the comment is about. */
  head: z._default(z.string(), ''),
  /** Written by `--post`. The gate and a laptop never edit each other's comments, even under one account. */
  local: z._default(z.boolean(), false),
  /** Written by a run of some lenses only. */
  partial: z._default(z.boolean(), false),
});

export type CommentState = z.infer<typeof stateSchema>;

/** What the hidden first lines of a comment say. They lead, so that a transcript's token stays its last line. */
export interface CommentHeader {
  /** Null for the verdict comment. */
  lens: string | null;
  state: CommentState;
}

const HEADER = /^<!-- (?:review-swarm|swarm-lens: (\S+)) -->(?:\r?\n<!-- swarm-state: (.*) -->)?(?:\r?\n|$)/;
const LOCAL_NOTE =
  "> **Local run.** This was posted from someone's own machine, with their settings. It is not the gate's result.\n\n";

/** `render` is told how many characters are left for it. */
export function formatComment({ lens, state }: CommentHeader, render: (maxLength: number) => string): string {
  const marker = lens === null ? '<!-- review-swarm -->' : `<!-- swarm-lens: ${lens} -->`;
  const json = JSON.stringify(state).replaceAll('>', '\\u003e');
  const header = `${marker}\n<!-- swarm-state: ${json} -->\n\n${state.local ? LOCAL_NOTE : ''}`;
  return header + render(MAX_COMMENT_LENGTH - header.length).trimEnd();
}

/** Null unless the comment opens with a marker. Anyone can write one: check the author before believing it. */
export function parseHeader(body: string): CommentHeader | null {
  const match = HEADER.exec(body);
  return match && { lens: match[1] ?? null, state: parseState(match[2] ?? '{}') };
}

function parseState(json: string): CommentState {
  try {
    return stateSchema.parse(JSON.parse(json));
  } catch {
    // A maintainer can edit any comment. It is still ours to replace.
    return stateSchema.parse({});
  }
}
