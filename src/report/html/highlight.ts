import hljs from 'highlight.js/lib/core';
import { clip } from '../../system/words.js';
import { plainText } from '../sanitise.js';
import { languages } from './languages.js';
import { Markup, escapeHtml } from './markup.js';

/** One piece of markup for each line. */
export type Highlight = (path: string, lines: readonly string[]) => Markup[];

/** One line of minified code would bury the page, and some grammars take quadratic time in a line's length. */
const LONGEST_LINE = 400;
const MOST_CHARACTERS = { text: 400_000, page: 2_000_000 };

for (const [name, { grammar }] of Object.entries(languages)) hljs.registerLanguage(name, grammar);

/** For one page. Once its allowance is spent, code is shown without colour. */
export function createHighlighter(): Highlight {
  let left = MOST_CHARACTERS.page;
  return (path, lines) => {
    const text = plainText(lines.map((line) => clip(line, LONGEST_LINE)).join('\n'));
    const language = text.length <= Math.min(left, MOST_CHARACTERS.text) ? languageOf(path) : undefined;
    if (language === undefined) return splitLines(escapeHtml(text));
    left -= text.length;
    return splitLines(hljs.highlight(text, { language, ignoreIllegals: true }).value);
  };
}

function languageOf(path: string): string | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return Object.entries(languages).find(([, { endings }]) => endings.includes(ending))?.[0];
}

/** A comment or string may span lines. Each line opens again only the innermost span, which sets its colour. */
function splitLines(html: string): Markup[] {
  const open: string[] = [];
  return html.split('\n').map((line) => {
    const carried = open.at(-1);
    let depth = carried ? 1 : 0;
    const body = line.replace(/<span[^>]*>|<\/span>/g, (tag) => {
      if (tag !== '</span>') {
        open.push(tag);
        depth++;
        return tag;
      }
      open.pop();
      const outer = --depth === 0 ? open.at(-1) : undefined;
      if (outer) depth++;
      return tag + (outer ?? '');
    });
    return new Markup((carried ?? '') + body + '</span>'.repeat(depth));
  });
}
