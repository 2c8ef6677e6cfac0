import { type ChangedFile, addedLines, isTestPath, removedLines } from '../../../git/index.js';
import { blankComments, hasProse } from '../../../languages/index.js';
import { showName } from '../../hits.js';
import type { Weakening } from './weakening.js';

interface Directive {
  files: RegExp;
  /** The group `rules` holds the rules that it names. */
  line: RegExp;
  /** Whether it holds for the whole file only if no code comes before it. */
  isHeader?: boolean;
  /** A later line that ends it. */
  end?: RegExp;
}

const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const DIRECTIVES: Directive[] = [
  { files: SCRIPT, line: /^\s*\/[/*]+\s*(@ts-nocheck|@noflow|(istanbul|c8|v8) ignore file)\b/ },
  {
    files: SCRIPT,
    line: /^(\/\*\s*(es|ox|ts)lint[-:]disable|\/\/\s*(oxlint-disable|biome-ignore-all|deno-lint-ignore-file))(?![\w-])(?<rules>( +[@\w][\w@/,-]*)*)/,
    end: /lint[-:]enable/,
  },
  {
    files: /\.pyi?$/,
    line: /^#\s*(mypy:\s*(ignore-errors|allow-|no-|disable-error-code)|pylint:\s*skip-file|pyright:\s*(basic|\w+\s*=\s*(false|none)))/,
  },
  {
    files: /\.pyi?$/,
    line: /^#\s*((flake8|ruff):\s*noqa|pylint:\s*disable)([:=]\s*(?<rules>[\w, -]+))?/,
    end: /pylint:\s*enable/,
  },
  { files: /\.pyi?$/, line: /^#\s*type:\s*ignore\b/, isHeader: true },
  { files: /\.go$/, line: /^\/\/\s*nolint(:(?<rules>[\w,]+))?/, isHeader: true },
  { files: /\.go$/, line: /^\/\/lint:file-ignore (?<rules>\S+)/ },
  { files: /_test\.go$/, line: /^\/\/go:build (ignore|never|skip|disabled)$/, isHeader: true },
  { files: /\.rs$/, line: /^#!\[allow\((?<rules>[\w:, ]*)(\)\])?/, isHeader: true },
  { files: /\.java$/, line: /^@SuppressWarnings\((?<rules>[^)]*)\)/ },
  { files: /\.java$/, line: /^\/[/*]\s*CHECKSTYLE[:.]\s*OFF/, end: /CHECKSTYLE[:.]\s*ON/ },
];
const EVERY_RULE = /^\s*$|\b(all|warnings|unused)\b|"(PMD|checkstyle)"/;
/** Names that stand for all of a checker's rules, or for its main group. */
const WHOLE_CHECKER = /^((clippy::)?all|warnings|unused|PMD|checkstyle)$/i;
/** Python's type checkers name a rule in a setting. */
const TYPE_RULE = /^#\s*(mypy:\s*disable-error-code|pyright:\s*report)(?!.*(ignore-errors|basic))/;
const DENIAL = /^#!\[(?:deny|forbid)\(([^\]]*)\)\]/gm;

/** The directives that take a whole file, which was there before, out of a check. */
export async function suppressions(file: ChangedFile): Promise<Weakening[]> {
  if (file.before.length === 0 || file.after.length === 0) return [];
  const directives = DIRECTIVES.filter(({ files }) => files.test(file.path));
  const found: Weakening[] = file.path.endsWith('.rs') ? lostDenials(file) : [];
  for (const { number, text } of directives.length > 0 ? addedLines(file) : []) {
    const directive = directives.find(({ line }) => line.test(text));
    const match = directive?.line.exec(text);
    if (!directive || !match || !isNew(match, directive, file)) continue;
    if (file.after.slice(number).some((line) => directive.end?.test(line))) continue;
    const code = await blankComments(file.path, file.after);
    const isInString = /^\s*(\/|#(?!!))/.test(text) && code[number - 1]?.trim() !== '';
    if (isInString || (directive.isHeader && code.slice(0, number - 1).some((line) => /^[^\s#)]/.test(line)))) continue;
    const isNarrow = !EVERY_RULE.test(match.groups?.rules ?? '') || match[0] === '#![allow(';
    const above = /^\s*(\/\/(?![/!])|#(?![![]))(.*)/.exec(file.after[number - 2] ?? '')?.[2] ?? '';
    const hasReason =
      /[a-z]{2} +\S*[a-z]{2}/i.test(text.slice(match[0].length)) ||
      (hasProse(above) && !file.before.includes(file.after[number - 2] ?? ''));
    found.push({
      kind: 'suppression',
      file,
      line: number,
      side: 'head',
      what: `${showName(match[0].replace(/^\s*(\/[/*]+|#(?!!))\s*/, ''))} holds for the whole file`,
      topics: [match[0], 'warning lint'],
      isOneRule: isNarrow,
      isMinor: TYPE_RULE.test(text) || namesSingleRules(match, file.after.slice(number - 1)),
      isDoubtful: hasReason || (isNarrow && (isTestPath(file.path) || /deprecat|serial/.test(text))),
    });
  }
  return found;
}

/** `lines` start at the directive. */
function namesSingleRules(match: RegExpExecArray, lines: readonly string[]): boolean {
  // An attribute's list may go on over several lines.
  const list = /^(?:#!\[allow|@SuppressWarnings)\(([^)]*)/.exec(lines.join(' '))?.[1] ?? match.groups?.rules;
  const rules = list?.match(/[\w@/:.-]+/g) ?? [];
  return rules.length > 0 && !rules.some((rule) => WHOLE_CHECKER.test(rule));
}

function isNew(match: RegExpExecArray, { line }: Directive, { before }: ChangedFile): boolean {
  const rulesOf = (found: RegExpExecArray): string[] => found.groups?.rules?.match(/[\w@/:-]+/g) ?? ['all'];
  const had = before.flatMap((text) => {
    const found = line.exec(text);
    return found ? rulesOf(found) : [];
  });
  return !had.includes('all') && rulesOf(match).some((rule) => !had.includes(rule));
}

/** Rust states its strictness in the source. */
function lostDenials(file: ChangedFile): Weakening[] {
  const deniedIn = (lines: readonly string[]): string[] =>
    [
      ...lines
        .join('\n')
        .replace(/\/\/.*/g, '')
        .matchAll(DENIAL),
    ].flatMap(([, lints = '']) => lints.match(/[\w:]+/g) ?? []);
  const kept = deniedIn(file.after);
  const isExplained = (lint: string): boolean =>
    file.hunks.some(
      ({ oldStart, oldCount, newStart, newCount }) =>
        file.before.slice(oldStart - 1, oldStart - 1 + oldCount).some((text) => text.includes(lint)) &&
        file.after
          .slice(newStart - 1, newStart - 1 + newCount)
          .some((text) => hasProse(/(?<!\/)\/\/(?![/!])(.*)/.exec(text)?.[1] ?? '')),
    );
  return deniedIn(file.before)
    .filter((lint) => !kept.includes(lint))
    .map((lint) => ({
      kind: 'strictness',
      file,
      line: removedLines(file).find(({ text }) => text.includes(lint) || /deny|forbid/.test(text))?.number ?? 1,
      side: 'base',
      what: `${showName(lint)} is no longer denied`,
      topics: [lint, 'deny lint'],
      isMinor: !WHOLE_CHECKER.test(lint) || isExplained(lint),
      isDoubtful: addedLines(file).some(({ text }) => /cfg_attr\(.*(deny|forbid)/.test(text)),
    }));
}
