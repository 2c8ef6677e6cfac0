// Code that no test need hold in place, as far as languages write it alike.
import type { Node } from 'web-tree-sitter';
import { fieldText, partsOf } from '../syntax/nodes.js';
import type { BehaviourRules } from './behaviour-rules.js';

const IMPORT =
  /^(import_(from_)?(statement|declaration)|future_import_statement|(namespace_)?use_declaration|using_directive|preproc_include|package_(clause|declaration))$/;
const LOGGING =
  /^(await |void )?((this|self|\w{1,3})\.)?_*((console|log(ger|ging)?|LOG(GER)?|Log(ger)?|[a-z]+_?[lL]ogger|[skg]log|warnings|tracing|Debug|System\.(err|out))(\(\))?(\??\.|::|->)(?!set|add|remove|Set|With|Fatal|Panic)\w|(debug\w*|trace|info|warn(ing)?(Once|_\w+)?|deprecat\w+|logf?|eprintln|dbg)!?\(|error!)/;
const ASSERTION = /^(assert\b(?!\w)|(debug_|static_)?assert(_eq|_ne)?!|(unreachable|todo|unimplemented)!|invariant\()/;
const UNREACHABLE =
  /^(raise|throw|panic)\b.{0,20}(NotImplemented|AssertionError|unreachable|not implemented|should n(ever|ot) happen)/i;
const PLATFORM =
  /\b(sys\.(platform|version_info|implementation)|os\.name|platform\.(system|python_implementation)|process\.(platform|versions?|arch)|runtime\.GO(OS|ARCH)|TYPE_CHECKING|__name__ ==|_*(IS_)?(WIN(DOWS|32)?|MAC(OS)?|CYGWIN|PYPY|PY\d+\w*)|_?is_?(Windows|windows|Win|Mac\w*|Deno|Bun)|Deno|Bun|OSTYPE|__DEV__|IsDebugging)\b|\bcfg!|\btypeof (window|document|navigator)\b/;
/** What an author writes beside code that tests are not meant to reach, or that only saves time. */
const EXEMPTION =
  /pragma: no ?cover|\b(istanbul|[cv]8|node:coverage) ignore|no ?mutate|stryker disable|:nocov:|\bfast[- ]?path|\bshort[- ]?cut|\boptimi[sz]ation|\bperf(ormance)?\b|\b(avoids?|saves?|skips?) .{0,30}\b(alloc|cop(y|ies))|\bpre-?alloc|\bshould (never|not) happen|\bunreachable\b/i;

export function namesPlatform(name: string): boolean {
  return /(^|_)(win32|darwin|macos|pypy|cygwin)(_|$)|(on|for|is)_?windows/i.test(name);
}

export function isIf(type: string): boolean {
  return /^(if_statement|if_expression|elif_clause|if|unless)$/.test(type);
}

export function statementsOf(block: Node | null): Node[] {
  if (block && !/block|compound_statement|then/.test(block.type)) return [block];
  return partsOf(block).flatMap((part) => (part.type === 'statement_list' ? partsOf(part) : part));
}

export function isInert(node: Node, rules: BehaviourRules): boolean {
  const { type } = node;
  if (IMPORT.test(type) || rules.inert[type]?.(node)) return true;
  if (isIf(type)) return isInertBranch(node, rules);
  if (!/^(expression|assert|raise|throw)_statement$|^macro_invocation$/.test(type)) return false;
  const start = node.text.slice(0, 100);
  return [LOGGING, ASSERTION, UNREACHABLE].some((kind) => kind.test(start));
}

/** One that is for another platform, or decides only whether to log. */
function isInertBranch(branch: Node, rules: BehaviourRules): boolean {
  if (PLATFORM.test(fieldText(branch, 'condition') ?? '')) return true;
  if (branch.childForFieldName('alternative') || branch.childForFieldName('initializer')) return false;
  const statements = statementsOf(branch.childForFieldName('consequence'));
  return statements.length > 0 && statements.every((each) => !isIf(each.type) && isInert(each, rules));
}

/** Whether a comment on the statement's first line, or just above it, excuses it from tests. */
export function isExempt(statement: Node, lines: readonly string[]): boolean {
  const { row } = statement.startPosition;
  const comments = [/\s(#|\/\/|\/\*) .*/.exec(lines[row] ?? '')?.[0] ?? ''];
  // The comment above a definition describes it, and may use any word.
  const isDefinition = /function|method|class|export|decorated|_item$/.test(statement.type);
  for (let at = row - 1; /^\s*(#|\/\/|\/\*)/.test(lines[at] ?? ''); at--) comments.push(lines[at] ?? '');
  return comments.some((text) => EXEMPTION.test(text) && (!isDefinition || /cover|ignore/.test(text)));
}

const MESSAGE_HOLDER =
  /^(raise\b|throw\b|(new )?[\w.:]*(Error|Exception|Warning)(::\w+)?\(|(ngettext|panic!?|bail!|anyhow!|errors\.\w+|[\w.]*Errorf)\(|((const|let|var) )?_*(\w*_)?(msg|message|help|hint|description|reason|statusText|usage)\s*(:?=|\+=|:)\s*[\w.!]*[(\s]*["'`])/i;

/** Whether the strings in this node are worded for people. */
export function holdsMessage(node: Node): boolean {
  const canHold =
    /^(raise|throw)_statement$|call|^new_|macro_invocation|assignment|declarator|^(pair|keyword_argument)$/;
  return canHold.test(node.type) && MESSAGE_HOLDER.test(node.text.slice(0, 80));
}

export function isSentence(text: string): boolean {
  return !text.includes('\n') && /\b[A-Za-z][a-z]+,? [a-z]+,? [a-z]{2,}\b/.test(text);
}
