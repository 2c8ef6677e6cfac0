import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Environment, UserError, codeOf, decode, mebibytes, messageOf, splitLines } from '../system/index.js';
import { findClone } from './clone.js';

export const MAX_MESSAGE_BYTES = 1024 * 1024;

/** `git commit -v` puts the diff below this line. */
const SCISSORS = ' ------------------------ >8 ------------------------';
/** With `core.commentChar=auto`, git picks one of these, and its template always has one of these two lines. */
const AUTO_COMMENT = new RegExp(`^([#;@!$%^&|:])(?:${SCISSORS})?$`);

interface Caller {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
}

/** The message that git will make of the file which it gives a commit-msg hook. */
export async function readMessageFile(file: string, { cwd, env, signal }: Caller): Promise<string> {
  const [text, clone] = await Promise.all([readText(file), findClone(cwd, env, signal)]);
  const keys = String.raw`^(core\.comment(char|string)|commit\.cleanup)$`;
  const listed = (await clone?.git.text(['config', '--get-regexp', keys], { allow: [1] })) ?? '';
  const setting = (prefix: string): string | undefined =>
    listed
      .split('\n')
      .findLast((line) => line.startsWith(prefix))
      ?.replace(/^\S+ ?/, '');
  const cleanup = setting('commit.cleanup') ?? 'default';
  // Git tells its hooks in this way that no editor was opened, as with -m. A line may then start with "#12".
  const hasComments = cleanup === 'strip' || (cleanup === 'default' && env.GIT_EDITOR !== ':');
  return cleanMessage(splitLines(text), setting('core.comment') || '#', hasComments);
}

function cleanMessage(lines: readonly string[], commentChar: string, hasComments: boolean): string {
  const mark =
    commentChar.toLowerCase() === 'auto' ? lines.findLast((line) => AUTO_COMMENT.test(line))?.charAt(0) : commentChar;
  const end = lines.findIndex((line) => line.endsWith(SCISSORS));
  return (end < 0 ? lines : lines.slice(0, end))
    .filter((line) => !(hasComments && mark !== undefined && line.startsWith(mark)))
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

async function readText(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MAX_MESSAGE_BYTES })).catch((error: unknown) => {
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    throw new UserError(
      `Cannot read the commit message ${file}: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}. ` +
        'Give --message the path of a file, which in a commit-msg hook is "$1".',
    );
  });
  // The diff may be of any size, and in any encoding.
  const scissors = bytes.indexOf(SCISSORS);
  if (scissors >= 0) return decode(bytes.subarray(0, scissors + SCISSORS.length)).text;
  if (bytes.length <= MAX_MESSAGE_BYTES) return decode(bytes).text;
  throw new UserError(`The commit message ${file} is over ${mebibytes(MAX_MESSAGE_BYTES)}. Shorten it.`);
}
