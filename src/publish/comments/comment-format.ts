import * as z from 'zod/mini';
import type { HostedTarget } from '../../git/index.js';
import { digestOf, parseJson } from '../../system/index.js';

export const MAX_COMMENT_LENGTH = 65_536;
export const STATE_VERSION = 1;

const storedSchema = z.object({
  lens: z.string(),
  /** Rises with each write. A memory can be in two comments for a while, and the higher one counts. */
  serial: z.int(),
  /** From `encodeMemory`. */
  data: z.string(),
});

const offerSchema = z.object({
  /** Stands for the run that made it. */
  run: z.string(),
  /** From `makeOffer`. */
  data: z.string(),
});

const stateSchema = z.object({
  version: z._default(z.literal(STATE_VERSION), STATE_VERSION),
  /** The commit that the comment is about. */
  head: z._default(z.string(), ''),
  /** Written by `--post`. The gate and a laptop never edit each other's comments, even under one account. */
  local: z._default(z.boolean(), false),
  /** Written by a run of some lenses only. */
  partial: z._default(z.boolean(), false),
  /** The `changeKey` of what the run was allowed to send to a model. */
  approved: z._default(z.nullable(z.string()), null),
  /** Written under `enforce: false`. */
  trial: z.optional(z.boolean()),
  /** A lens's comment holds its own. The verdict comment holds that of each lens which has no comment. */
  memory: z._default(z.array(storedSchema), []),
  /** From a run of some lenses: the findings that another run may post beside the code for it. */
  offer: z.optional(offerSchema),
});

export type CommentState = z.infer<typeof stateSchema>;
export type Offer = z.infer<typeof offerSchema>;
export type StoredMemory = z.infer<typeof storedSchema>;

/** What the hidden first lines of a comment say. They lead, so that a transcript's token stays its last line. */
export interface CommentHeader {
  /** Null for the verdict comment. */
  lens: string | null;
  state: CommentState;
}

const HEADER = /^<!-- (?:review-swarm|swarm-lens: (\S+)) -->(?:\r?\n<!-- swarm-state:([^\r\n]*))?(?:\r?\n|$)/;
const LOCAL_NOTE =
  "> **Local run.** This was posted from someone's own machine, with their settings. It is not the gate's result.\n\n";

/** `render` is told how many characters are left for it. */
export function formatComment(header: CommentHeader, render: (maxLength: number) => string): string {
  const top = `${formatHeader(header)}\n${header.state.local ? LOCAL_NOTE : ''}`;
  return top + render(MAX_COMMENT_LENGTH - top.length).trimEnd();
}

/** The same comment to a reader, with another hidden state. */
export function replaceHeader(body: string, header: CommentHeader): string {
  return body.replace(HEADER, () => formatHeader(header));
}

/** Null unless the comment opens with a marker. Anyone can write one: check the author before believing it. */
export function parseHeader(body: string): CommentHeader | null {
  const match = HEADER.exec(body);
  if (!match) return null;
  const [, lens = null, json = '{}'] = match;
  return { lens, state: parseState(json.replace(/-->$/, ''), lens) };
}

/** False while a lens's comment says that a review is under way. */
export function holdsResult(body: string): boolean {
  return /\nREVIEW_[A-Z]+$/.test(body.trimEnd());
}

/** Stands for all of a pull request that its author can change. */
export function changeKey({ headSha, baseRef, title, description }: HostedTarget): string {
  return digestOf([headSha, baseRef, title, description]);
}

function formatHeader({ lens, state }: CommentHeader): string {
  const marker = lens === null ? '<!-- review-swarm -->' : `<!-- swarm-lens: ${lens} -->`;
  return `${marker}\n<!-- swarm-state: ${JSON.stringify(state).replaceAll('>', '\\u003e')} -->\n`;
}

function parseState(json: string, lens: string | null): CommentState {
  // A mangled comment is still ours to replace. It may have held blockers, so its memory is unreadable, not absent.
  const unreadable = { memory: [{ lens: lens ?? '', serial: 0, data: '' }] };
  return stateSchema.safeParse(parseJson(json)).data ?? stateSchema.parse(unreadable);
}
