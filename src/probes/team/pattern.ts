import { type ChangedFile, addedLines, isTextPath } from '../../git/index.js';
import {
  type Language,
  type LineSpan,
  QueryMisfit,
  type QuerySearch,
  compileQuery,
  compileRegex,
  languageOf,
} from '../../languages/index.js';
import { listSome, matchGlobs, memoise } from '../../system/index.js';
import type { Severity } from '../finding.js';
import { foldHits } from '../hits.js';
import type { Probe, ProbeContext } from '../probe.js';
import { leftUnchecked } from '../unchecked.js';

/** A rule that a team wrote in its config. It has either `match` or `query`. */
export interface Pattern {
  name: string;
  /** Every file, if absent. */
  paths?: string[];
  /** A regular expression, tried on each added line. */
  match?: string;
  /** A tree-sitter query. */
  query?: string;
  message: string;
  severity: Severity;
}

export const MAX_PATTERN_FINDINGS = 10;

export function teamRule(name: string): string {
  return `team/${name}`;
}

/** The lens that a rule runs in. */
export function lensOfRule(rule: string): string {
  return rule.startsWith(teamRule('')) ? 'structure' : rule.slice(0, rule.indexOf('/'));
}

type Search = (file: ChangedFile, context: ProbeContext) => Promise<LineSpan[] | 'other language'>;

/** A replay asks for the same pattern with every change, and compiling a query is slow. */
const searches = new WeakMap<Pattern, Search>();

export function patternProbe(pattern: Pattern): Probe {
  const { name, message, severity, paths = ['**'] } = pattern;
  const rule = teamRule(name);
  const search = searches.get(pattern) ?? searchFor(pattern);
  searches.set(pattern, search);
  const [title = '', ...advice] = message.split('\n');
  const body = [advice.join('\n').trim(), `The team's rule \`${name}\` matches what the change adds here.`]
    .filter(Boolean)
    .join('\n\n');
  return {
    rule,
    severity,
    summary: title,
    ignoresLensPaths: true,
    async run(context) {
      const isWanted = matchGlobs(paths);
      // The settings spell out the very text that they forbid.
      const isSetting = matchGlobs(['.review-swarm', ...(context.settingsFiles ?? [])]);
      const wanted = context.change.files.filter(({ path }) => isWanted(path) && !isSetting(path));
      for (const { path } of wanted.filter(isHugeText)) leaveUnsearched(context, rule, path);
      const files = wanted.filter(({ hunks }) => hunks.some(({ newCount }) => newCount > 0));
      const found = [];
      for (const file of files) found.push({ path: file.path, spans: await search(file, context) });
      const unread = found.filter(({ spans }) => spans === 'other language').map(({ path }) => path);
      if (unread.length > 0) {
        context.notice(`${rule} did not apply to ${listSome(unread)}: its query is for another language.`);
      }
      const hits = found.flatMap(({ path, spans }) =>
        spans === 'other language' ? [] : spans.map((span) => ({ title, body, path, ...span })),
      );
      return foldHits(hits, (count) => `${title} (${count} more places)`, MAX_PATTERN_FINDINGS);
    },
  };
}

/** The rest of the review skips such a file as data. */
function isHugeText({ path, skipped, oldOid, newOid }: ChangedFile): boolean {
  return skipped === 'large data' && isTextPath(path) && Boolean(newOid) && newOid !== oldOid;
}

function leaveUnsearched(context: ProbeContext, rule: string, path: string): void {
  const what = `${rule} did not apply to ${path}: too large or too slow to search.`;
  leftUnchecked(context, what, "Split the file, or leave it out of the pattern's `paths`.");
}

function searchFor({ name, match, query = '' }: Pattern): Search {
  if (match !== undefined) {
    const compiled = memoise(compileRegex);
    return async (file) => {
      const matches = await compiled(match);
      return addedLines(file).flatMap(({ number, text }) => (matches(text) ? { line: number, endLine: number } : []));
    };
  }
  const compiledFor = memoise((language: Language): Promise<QuerySearch | null> =>
    compileQuery(query, language).catch((error: unknown) =>
      error instanceof QueryMisfit ? null : Promise.reject(error),
    ),
  );
  return async (file, context) => {
    const language = languageOf(file.path, file.after);
    if (language === null) return [];
    const search = await compiledFor(language);
    if (search === null) return 'other language';
    const spans = await search(file.after);
    if (spans !== null) return onAddedLines(spans, file);
    leaveUnsearched(context, teamRule(name), file.path);
    return [];
  };
}

/** The first added lines of each span, once for each line. */
function onAddedLines(spans: readonly LineSpan[], { hunks }: ChangedFile): LineSpan[] {
  const added = spans.flatMap(({ line, endLine }) => {
    const hunk = hunks.find(
      ({ newStart, newCount }) => newCount > 0 && newStart <= endLine && newStart + newCount > line,
    );
    if (!hunk) return [];
    return { line: Math.max(line, hunk.newStart), endLine: Math.min(endLine, hunk.newStart + hunk.newCount - 1) };
  });
  return [...new Map(added.map((span) => [span.line, span])).values()].sort((a, b) => a.line - b.line);
}
