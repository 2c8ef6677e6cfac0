import { type Change, type ChangedFile, addedLines, isCodePath, isTestPath, removedLines } from '../../../git/index.js';
import { shortSha } from '../../../system/index.js';
import { isBorrowed } from '../../own-code.js';
import { fencedLines, isProsePath } from '../../prose.js';

/** A line that the author wrote for people. */
export interface Passage {
  text: string;
  /** The lines before and after it in its paragraph, since sentences are wrapped. */
  above: string;
  below: string;
  /** As the subject of a sentence. */
  source: string;
  path: string | null;
  line: number | null;
  /** The commit whose message it is from. */
  commit?: string;
}

const MAY_CITE = /[0-9a-f]{7}|[#:/]\d|(?:PR|request|issue) \d/i;
const LONGEST_LINE = 4000;
const BUMP =
  /^(\S+: )?(bump \S+ from |bump the .* group|update (dependency|module|all) )|^(Bumps \[|updated-dependencies:)/im;
const TEMPLATE = /(issue|pull_request)_template/i;
const COMMENT = /(?:^|\s)(?:\/\/[/!]?|\/\*+|#|--)\s(.*)|^\s*\*\s(.*)/;
const OUTPUT =
  /^\s*(>|commit [0-9a-f]+\s*$|at \S+ \(|at \S+:\d+|File "|-->|#\d+\s+(0x|\[))|\b(error|warning|note|panicked at)(\[\w+\])?: .*:\d|:\d+:? (fatal )?(error|warning|note)\b/;

/** What the description, the messages and the added prose say, without code blocks, quotations and pasted output. */
export function passagesOf(change: Change): Passage[] {
  const texts = [
    { source: 'The description', text: `${change.title}\n\n${change.description}` },
    ...change.commits.map(({ sha, message }) => ({
      source: change.uncommitted && sha === change.head ? 'The commit message' : `The message of ${shortSha(sha)}`,
      text: message,
      commit: sha,
    })),
  ];
  // A bot's update quotes the other project's log.
  const said = texts.flatMap(({ text, ...origin }) => {
    if (BUMP.test(text)) return [];
    const lines = withoutCode(text.replace(/<!--[^]*?(-->|$)/g, '').split(/\r?\n/));
    return lines.flatMap((_, i) => passageAt((at) => lines[at] ?? '', i, { ...origin, path: null, line: null }));
  });
  const moved = new Set(change.files.flatMap(removedLines).map(({ text }) => text.trim()));
  return [...said, ...change.files.flatMap((file) => addedPassages(file, moved))];
}

function addedPassages(file: ChangedFile, moved: ReadonlySet<string>): Passage[] {
  const { path, after } = file;
  const isYaml = /\.ya?ml$/.test(path) && !isTestPath(path);
  if (isBorrowed(path) || TEMPLATE.test(path)) return [];
  if (!(isProsePath(path) || isYaml || isCodePath(path) || path.endsWith('.toml'))) return [];
  const added = addedLines(file).filter(({ text }) => MAY_CITE.test(text) && !moved.has(text.trim()));
  if (added.length === 0) return [];
  const prose = isProsePath(path) ? withoutCode(after, path) : null;
  const textAt = (i: number): string => {
    const text = (after[i] ?? '').slice(0, LONGEST_LINE);
    if (prose) return prose[i] ?? '';
    // `commit: 1a2b3c4` is a pin, not a sentence.
    if (isYaml)
      return /^[\s-]*[\w-]+:\s*\S+\s*(#.*)?$/.test(text) && !text.includes(' # ') ? '' : text.replace(/^\s*#\s/, '');
    // In a comment, a code span of several words shows what some text looks like.
    return (
      COMMENT.exec(text)
        ?.slice(1)
        .find(Boolean)
        ?.replace(/`[^`]*`/g, (span) => (span.includes(' ') ? '' : span)) ?? ''
    );
  };
  return added.flatMap(({ number }) => passageAt(textAt, number - 1, { source: 'This line', path, line: number }));
}

function passageAt(
  textAt: (i: number) => string,
  i: number,
  origin: Omit<Passage, 'text' | 'above' | 'below'>,
): Passage[] {
  const text = textAt(i);
  if (text.length > LONGEST_LINE || !MAY_CITE.test(text) || OUTPUT.test(text)) return [];
  return [{ ...origin, text, above: textAt(i - 1).slice(-300), below: textAt(i + 1).slice(0, 300) }];
}

function withoutCode(lines: readonly string[], path?: string): string[] {
  const fenced = fencedLines(lines, path);
  return lines.map((text, i) => (fenced.has(i + 1) || /^( {4}|\t)(?!\s*[-*] )/.test(text) ? '' : text));
}
