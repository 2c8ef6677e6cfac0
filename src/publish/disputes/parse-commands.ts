import { splitFences } from '../../report/index.js';
import { clip } from '../../system/index.js';
import { parseHeader } from '../comments/comment-format.js';

export type Command =
  { kind: 'review' } | { kind: 'dismiss'; id: string; reason: string } | { kind: 'invalid'; problem: string };

const COMMAND = /^\/review-swarm(?:\s+(.*))?$/;
/** What a reader does not see, or sees as someone else's words. One that is never closed runs to the end. */
const SET_APART = /<!--[^]*?(?:-->|$)|<(pre|code|blockquote)\b[^]*?(?:<\/\1>|$)/gi;
const USAGE = 'Write `/review-swarm dismiss ID REASON` or `/review-swarm review`, on a line of its own.';
const LONGEST_REASON = 500;

/** The commands that a comment gives in its author's own voice. */
export function parseCommands(body: string): Command[] {
  // `--post` writes under a maintainer's account, and what it writes quotes models and the change.
  if (parseHeader(body)) return [];
  const lines = body.replace(SET_APART, '…').split(/\r\n?|\n/);
  return splitFences(lines)
    .flatMap((block) => (block.language === null ? outsideQuotes(block.lines) : []))
    .flatMap((line) => {
      const match = COMMAND.exec(line.trimEnd());
      return match ? [commandOf((match[1] ?? '').split(/\s+/))] : [];
    });
}

/** In Markdown, a quote goes on until a blank line, with or without its `>`. */
function outsideQuotes(lines: readonly string[]): string[] {
  let quoted = false;
  return lines.filter((line) => {
    quoted = line.trim() !== '' && (quoted || line.trimStart().startsWith('>'));
    return !quoted;
  });
}

function commandOf([verb, given, ...words]: readonly string[]): Command {
  if (verb === 'review' && given === undefined) return { kind: 'review' };
  if (verb !== 'dismiss') return { kind: 'invalid', problem: `The command is not understood. ${USAGE}` };
  const id = /^`?([\da-f]{8})`?[:,]?$/i.exec(given ?? '')?.[1]?.toLowerCase();
  if (!id) return { kind: 'invalid', problem: `A dismissal starts with a finding's id of eight characters. ${USAGE}` };
  if (words.length === 0) return { kind: 'invalid', problem: `The dismissal of ${id} gives no reason. ${USAGE}` };
  return { kind: 'dismiss', id, reason: clip(words.join(' '), LONGEST_REASON) };
}
