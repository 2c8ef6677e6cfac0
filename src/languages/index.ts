// What differs between programming languages.
export { importRulesOf, languageOf, languages } from './all-languages.js';
export { type Break, breakKinds } from './behaviour/find-breaks.js';
export {
  type Behaviour,
  type Definition,
  type FunctionDefinition,
  type Token,
  readBehaviour,
} from './behaviour/read-behaviour.js';
export { findClash } from './exports/compare-signatures.js';
export { ExportIndex, type Found, type Located, exportRulesOf, topName } from './exports/export-index.js';
export type { Declaration, Entry, ExportRules, Use } from './exports/export-rules.js';
export { type Edge, ImportGraph, type LikelyEdge } from './imports/import-graph.js';
export type { Language } from './language.js';
export { compileRegex } from './linear-regex.js';
export { blankComments, blankLikelyComments } from './syntax/blank-comments.js';
export { hasProse } from './syntax/comment-prose.js';
export { type NonCodeLines, countNonCodeLines } from './syntax/count-non-code-lines.js';
export type { Complexity, FunctionSpan } from './syntax/find-complexity.js';
export type { EmptyHandler } from './syntax/find-empty-handlers.js';
export { type Mention, findMentions } from './syntax/find-mentions.js';
export { type TestCase, inlineTestLines } from './syntax/find-tests.js';
export { withTree } from './syntax/parse.js';
export { type Syntax, readFunctions, readSyntax } from './syntax/read-syntax.js';
export { type LineSpan, QueryMisfit, type QuerySearch, compileQuery } from './syntax/run-query.js';
