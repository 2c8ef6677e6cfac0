import { splitFences } from '../../report/index.js';
import { clip, nearest, withCommas } from '../../system/index.js';

export type Command =
  | { kind: 'review' }
  | { kind: 'help' }
  | { kind: 'ask'; question: string }
  | { kind: 'dismiss'; id: string; reason: string }
  | { kind: 'invalid'; problem: string };

export const MAX_QUESTION_CHARACTERS = 2000;
const LONGEST_REASON = 500;

const VERBS = ['dismiss', 'review', 'ask', 'help'];
const COMMAND = /^\/review-swarm:?(?:\s+(.*))?$/i;
/** A whole comment that would be a command, but for a space before it or backticks around it. */
const NEAR_MISS = /^(?: {1,3}|`)\/review-swarm\s[^\r\n]*$/i;
/** What a reader does not see, or sees as someone else's words. One that is never closed runs to the end. */
const SET_APART = /<!--[^]*?(?:-->|$)|<(pre|code|blockquote)\b[^]*?(?:<\/\1>|$)/gi;
const OUR_MARKER = /^<!-- (?:review-swarm -->|swarm-[a-z]+: )/;

/** Whether a comment opens as review-swarm's own do. It may post under a person's account, with `--post` or their token. */
export function hasOurMarker(body: string): boolean {
  return OUR_MARKER.test(body);
}

/**
 * The commands that a comment gives in its author's own voice. `inThread` are the ids of the findings that it replies
 * to, which a dismissal need not name.
 */
export function parseCommands(body: string, inThread: readonly string[] = []): Command[] {
  // What we post quotes models and the change. To obey it would also let one answer call for the next.
  if (hasOurMarker(body)) return [];
  if (NEAR_MISS.test(body.trimEnd())) {
    return [invalid('A command must start its line, with no space before it and no backticks around it.')];
  }
  const lines = linesOf(body.replace(SET_APART, '…'));
  return splitFences(lines)
    .flatMap((block) => (block.language === null ? outsideQuotes(block.lines) : []))
    .flatMap((line) => {
      const match = COMMAND.exec(line.trimEnd());
      if (!match) return [];
      const [verb = '', ...words] = (match[1] ?? '').split(/\s+/);
      if (verb.toLowerCase() === 'dismiss') return dismissalsOf(words, inThread);
      return verb.toLowerCase() === 'ask' ? questionOf(words, linesAfter(line, lines)) : plainCommand(verb, words);
    });
}

/** What a comment says to the people who read it: without its commands, and without what a browser hides. */
export function withoutCommands(body: string): string {
  let asking = false;
  const lines = linesOf(body.replace(/<!--[^]*?(?:-->|$)/g, '')).filter((line) => {
    const match = COMMAND.exec(line.trimEnd());
    if (match) asking = /^ask\b/i.test(match[1] ?? '');
    return !match && !asking;
  });
  return lines.join('\n').trim();
}

function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
}

/** In Markdown, a quote goes on until a blank line, with or without its `>`. */
function outsideQuotes(lines: readonly string[]): string[] {
  let quoted = false;
  return lines.filter((line) => {
    quoted = line.trim() !== '' && (quoted || line.trimStart().startsWith('>'));
    return !quoted;
  });
}

/** Up to the next command. */
function linesAfter(line: string, lines: readonly string[]): string[] {
  const start = lines.indexOf(line) + 1;
  const end = lines.findIndex((each, i) => i >= start && COMMAND.test(each.trimEnd()));
  return lines.slice(start, end < 0 ? undefined : end);
}

function plainCommand(typed: string, words: readonly string[]): Command {
  const verb = typed.toLowerCase();
  if (verb === 'help' || verb === '') return { kind: 'help' };
  if (verb === 'review') {
    return words.length === 0
      ? { kind: 'review' }
      : invalid('`/review-swarm review` takes nothing after it. Put anything else on another line.');
  }
  const guess = nearest(verb, VERBS);
  const named = /^[a-z-]{1,20}$/.test(verb) ? `\`${verb}\` is not a command.` : 'That is not a command.';
  return invalid(`${named} ${guess ? `Did you mean \`${guess}\`?` : `The commands are ${VERBS.join(', ')}.`}`);
}

function questionOf(words: readonly string[], more: readonly string[]): Command {
  const question = [words.join(' '), ...more].join('\n').trim();
  if (question === '') return invalid('There is no question. Write `/review-swarm ask QUESTION`.');
  if (question.length <= MAX_QUESTION_CHARACTERS) return { kind: 'ask', question };
  return invalid(`A question can have at most ${withCommas(MAX_QUESTION_CHARACTERS)} characters. Ask a shorter one.`);
}

function dismissalsOf(words: readonly string[], inThread: readonly string[]): Command[] {
  const named = /^`?([\da-f]{8})`?[:,]?$/i.exec(words[0] ?? '')?.[1]?.toLowerCase();
  const ids = named ? [named] : [...new Set(inThread)];
  const reason = clip(words.slice(named ? 1 : 0).join(' '), LONGEST_REASON);
  if (ids.length === 0) {
    return [
      invalid(
        "A dismissal starts with a finding's id of eight characters: `/review-swarm dismiss ID REASON`. " +
          "Only a reply to the finding's own inline comment can leave the id out.",
      ),
    ];
  }
  // The placeholder of an inline comment's hint is no reason.
  if (reason === '' || (!named && /^(?:ID )?REASON$/.test(reason))) {
    const example = `/review-swarm dismiss ${named ? `${named} ` : ''}The caller checks this`;
    return [invalid(`The dismissal of ${ids.join(' and ')} gives no reason. Say why, as in \`${example}\`.`)];
  }
  return ids.map((id) => ({ kind: 'dismiss', id, reason }));
}

function invalid(problem: string): Command {
  return { kind: 'invalid', problem };
}
