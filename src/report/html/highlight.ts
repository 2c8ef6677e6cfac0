import { Script, createContext } from 'node:vm';
import type { LanguageFn } from 'highlight.js';
import hljs from 'highlight.js/lib/core';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import lua from 'highlight.js/lib/languages/lua';
import makefile from 'highlight.js/lib/languages/makefile';
import markdown from 'highlight.js/lib/languages/markdown';
import perl from 'highlight.js/lib/languages/perl';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import scala from 'highlight.js/lib/languages/scala';
import scss from 'highlight.js/lib/languages/scss';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { clip } from '../../system/index.js';
import { plainText } from '../sanitise/plain-text.js';
import { Markup, escapeHtml } from './markup.js';

/** The grammars in the bundle, each with the extensions, or whole file names, that it is for. */
const languages: Record<string, { grammar: LanguageFn; endings: string[] }> = {
  bash: { grammar: bash, endings: ['sh', 'bash', 'zsh'] },
  c: { grammar: c, endings: ['c', 'h'] },
  cpp: { grammar: cpp, endings: ['cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx', 'cu', 'cuh'] },
  csharp: { grammar: csharp, endings: ['cs'] },
  css: { grammar: css, endings: ['css'] },
  dockerfile: { grammar: dockerfile, endings: ['dockerfile', 'containerfile'] },
  go: { grammar: go, endings: ['go'] },
  ini: { grammar: ini, endings: ['ini', 'toml', 'cfg'] },
  java: { grammar: java, endings: ['java'] },
  javascript: { grammar: javascript, endings: ['js', 'jsx', 'mjs', 'cjs'] },
  json: { grammar: json, endings: ['json', 'jsonc'] },
  kotlin: { grammar: kotlin, endings: ['kt', 'kts'] },
  lua: { grammar: lua, endings: ['lua'] },
  makefile: { grammar: makefile, endings: ['makefile', 'mk', 'am'] },
  markdown: { grammar: markdown, endings: ['md', 'markdown'] },
  perl: { grammar: perl, endings: ['pl', 'pm'] },
  php: { grammar: php, endings: ['php'] },
  python: { grammar: python, endings: ['py', 'pyi'] },
  ruby: { grammar: ruby, endings: ['rb', 'rake', 'gemfile'] },
  rust: { grammar: rust, endings: ['rs'] },
  scala: { grammar: scala, endings: ['scala'] },
  scss: { grammar: scss, endings: ['scss'] },
  sql: { grammar: sql, endings: ['sql'] },
  swift: { grammar: swift, endings: ['swift'] },
  typescript: { grammar: typescript, endings: ['ts', 'tsx', 'mts', 'cts'] },
  xml: { grammar: xml, endings: ['xml', 'html', 'htm', 'svg', 'vue', 'svelte'] },
  yaml: { grammar: yaml, endings: ['yml', 'yaml'] },
};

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
