import type { Query, QueryMatch, QueryPredicate } from 'web-tree-sitter';
import { UserError, clip, messageOf } from '../../system/index.js';
import type { Language } from '../language.js';
import { compileRegex } from '../linear-regex.js';
import { isPastDeadline, loadGrammar, withTree } from './parse.js';

/** Lines count from 1. */
export interface LineSpan {
  line: number;
  endLine: number;
}

/** Null for a file that is too large or too slow. */
export type QuerySearch = (lines: readonly string[]) => Promise<LineSpan[] | null>;

/** The query names what this language's grammar lacks. It may fit another. */
export class QueryMisfit extends UserError {}

/** Of matches that are begun and not finished. */
const MOST_OPEN_MATCHES = 10_000;
/** Strings and comments come first, so that only real predicates are seen. */
const MATCH_PREDICATE = /"(?:[^"\\]|\\[^])*"|;.*|(?<=[#.])((?:any-)?(?:not-)?match\?)/g;
const LINEAR = /^linear-(any-)?(not-)?match\?$/;

/** A user's tree-sitter query. Throws a `UserError` for a bad one. */
export async function compileQuery(source: string, language: Language): Promise<QuerySearch> {
  const grammar = await loadGrammar(language.grammar);
  let query: Query;
  try {
    // Tree-sitter would give `#match?` to JavaScript's engine, which can take exponential time. It leaves other names to us.
    query = grammar.createQuery(
      source.replace(MATCH_PREDICATE, (all, name?: string) => (name ? `linear-${name}` : all)),
    );
  } catch (error) {
    const detail = clip(messageOf(error).replaceAll('linear-', ''), 200);
    if (/^Bad (node name|field name|pattern structure)/.test(detail)) throw new QueryMisfit(detail);
    throw new UserError(`This is not a tree-sitter query: ${detail}`);
  }
  if (query.captureNames.length === 0) {
    throw new UserError('The query captures nothing. Write a name such as @found after the node to report.');
  }
  const tests = await Promise.all(query.predicates.map((ofPattern) => Promise.all(ofPattern.map(testOf))));
  return (lines) =>
    withTree(language, lines, (root) => {
      const matches = query.matches(root, {
        matchLimit: MOST_OPEN_MATCHES,
        progressCallback: () => isPastDeadline(root),
      });
      if (query.didExceedMatchLimit() || isPastDeadline(root)) return null;
      return matches.filter((match) => tests[match.patternIndex]?.every((test) => test(match))).flatMap(spanOf);
    });
}

async function testOf({ operator, operands }: QueryPredicate): Promise<(match: QueryMatch) => boolean> {
  const [isKnown, any, not] = LINEAR.exec(operator) ?? [];
  if (!isKnown) {
    throw new UserError(
      `#${clip(operator, 60)} is not a predicate. Use #eq?, #match? or #any-of?, or a not- form of one.`,
    );
  }
  const [capture, pattern, extra] = operands;
  if (capture?.type !== 'capture' || pattern?.type !== 'string' || extra) {
    throw new UserError('#match? takes a capture and a regular expression, as in (#match? @name "^old").');
  }
  const matches = await compileRegex(pattern.value);
  return ({ captures }) => {
    const answers = captures.filter(({ name }) => name === capture.name).map(({ node }) => matches(node.text) === !not);
    if (answers.length === 0) return Boolean(not);
    return any ? answers.includes(true) : !answers.includes(false);
  };
}

/** The largest capture. One whose name starts with `_` only serves a predicate, and counts if there is no other. */
function spanOf({ captures }: QueryMatch): LineSpan[] {
  const shown = captures.filter(({ name }) => !name.startsWith('_'));
  return (shown.length > 0 ? shown : captures)
    .map(({ node }) => node)
    .sort((a, b) => b.endIndex - b.startIndex - (a.endIndex - a.startIndex))
    .slice(0, 1)
    .map(({ startPosition: start, endPosition: end }) => ({
      line: start.row + 1,
      // A node that holds its line break ends at the start of the next line.
      endLine: end.column === 0 && end.row > start.row ? end.row : end.row + 1,
    }));
}
