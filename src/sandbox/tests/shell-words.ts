// Enough of bash to see which programs a script starts. Nothing is run from what is read here but text put back as it was.

export interface Word {
  /** Without its quotes. Variables and substitutions are left as they are. */
  text: string;
  raw: string;
  /** Where it ends in the script. */
  end: number;
}

export interface SimpleCommand {
  /** Without redirections. */
  words: Word[];
  /** With them. */
  raw: string;
  /** Whether its output goes to a pipe or a file, whose reader may depend on its form. */
  isRedirected: boolean;
}

const INNER = String.raw`(?:[^()]|\([^()]*\))*`;
const WORD = String.raw`(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|\$\(${INNER}\)|\$\{[^}]*\}|\x60[^\x60]*\x60|[^\s'"\\\x60;&|()<>])+`;
const TOKEN = String.raw`(?:[ \t\r]|\\\n)+|#.*|(?<redirect>(?:\d*|&)(?:<<[<-]?|>>|[<>]&?))[ \t]*(?<target>${WORD})|(?<operator>&&|\|\||\|&?|[;&()\n])|(?<word>${WORD})`;

/** The commands in order, with the parentheses of subshells. It stops at anything that it cannot read. */
export function readScript(script: string): (SimpleCommand | '(' | ')')[] {
  const found: (SimpleCommand | '(' | ')')[] = [];
  const token = new RegExp(TOKEN, 'y');
  let [words, start, isRedirected]: [Word[], number, boolean] = [[], 0, false];
  let delimiters: string[] = [];
  let isAllRedirected = false;
  const ended = `${script}\n`;
  for (let match = token.exec(ended); match; match = token.exec(ended)) {
    const { word, redirect, target = '', operator } = match.groups ?? {};
    if (word) words.push({ text: unquote(word), raw: word, end: token.lastIndex });
    if (redirect && /^(1|&)?>/.test(redirect)) isRedirected = true;
    if (redirect && /^\d*<<-?$/.test(redirect)) delimiters.push(unquote(target));
    if (!operator) continue;
    isRedirected ||= operator === '|' || operator === '|&';
    // The output of a whole group or loop is redirected at its end.
    if (isRedirected && /^(|\}|done|fi|esac|exec)$/.test(words[0]?.text ?? '')) isAllRedirected = true;
    if (words.length > 0) found.push({ words, raw: script.slice(start, match.index).trim(), isRedirected });
    if (operator === '(' || operator === ')') found.push(operator);
    if (operator === '\n') {
      for (const delimiter of delimiters) token.lastIndex = endOfDocument(script, token.lastIndex, delimiter);
      delimiters = [];
    }
    [words, start, isRedirected] = [[], token.lastIndex, false];
  }
  return found.map((each) => (isAllRedirected && typeof each !== 'string' ? { ...each, isRedirected: true } : each));
}

function endOfDocument(script: string, start: number, delimiter: string): number {
  let at = start;
  for (const line of script.slice(start).split('\n')) {
    at += line.length + 1;
    if (line.trim() === delimiter) break;
  }
  return at;
}

function unquote(raw: string): string {
  return raw.replace(
    /'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\([^])/g,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? (escaped === '\n' ? '' : (escaped ?? '')),
  );
}

/** Text as one word of bash. */
export function quoteWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A path as one word that no program takes for an option, or for a file of further arguments. */
export function quotePath(path: string): string {
  return quoteWord(/^[-@+]/.test(path) ? `./${path}` : path);
}

export function rawOf(words: readonly Word[]): string[] {
  return words.map(({ raw }) => raw);
}
