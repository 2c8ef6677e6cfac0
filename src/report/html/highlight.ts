import { Script, createContext } from 'node:vm';
import hljs from 'highlight.js/lib/core';
import { clip } from '../../system/words.js';
import { plainText } from '../sanitise/plain-text.js';
import { languages } from './languages.js';
import { Markup, escapeHtml } from './markup.js';

/** One piece of markup for each line. */
export type Highlight = (path: string, lines: readonly string[]) => Markup[];

/** One line of minified code would bury the page. */
const LONGEST_LINE = 400;
const MOST_CHARACTERS = 400_000;
const PAGE_MS = 5000;

for (const [name, { grammar }] of Object.entries(languages)) hljs.registerLanguage(name, grammar);

/**
 * For one page. Several grammars take quadratic time on text that is made for it, so there is a time limit, and only
 * `vm` can stop a regular expression. Once the time is spent, code is shown without colour.
 */
export function createHighlighter(allowedMs = PAGE_MS): Highlight {
  const [script, context] = [new Script('work()'), createContext()];
  let leftMs = allowedMs;

  function coloured(text: string, language: string): string | null {
    const startedAt = Date.now();
    context.work = () => hljs.highlight(text, { language, ignoreIllegals: true }).value;
    try {
      return String(script.runInContext(context, { timeout: leftMs }));
    } catch {
      return null;
    } finally {
      leftMs -= Date.now() - startedAt;
    }
  }

  return (path, lines) => {
    const text = plainText(lines.map((line) => clip(line, LONGEST_LINE)).join('\n'));
    const language = leftMs > 0 && text.length <= MOST_CHARACTERS ? languageOf(path) : undefined;
    return splitLines((language && coloured(text, language)) ?? escapeHtml(text));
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
