import type { LanguageFn } from 'highlight.js';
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

/** The grammars in the bundle, each with the extensions, or whole file names, that it is for. */
export const languages: Record<string, { grammar: LanguageFn; endings: string[] }> = {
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
