import { type Evidence, type Finding, type Severity, type Side, severities } from '../../probes/index.js';
import { clip, digestOf } from '../../system/index.js';
import { squeeze } from '../grounding/find-quote.js';
import type { Sources } from '../sources.js';

/** A finding whose place is known. With no `quote`, the lines at that place are its quote. */
export interface Draft {
  rule: string;
  severity: Severity;
  title: string;
  body: string;
  path: string | null;
  line: number | null;
  endLine?: number | null;
  side?: Side;
  quote?: string;
  /** Takes the quote's place in the id. */
  key?: string;
  commits?: string[];
  evidence?: Evidence[];
  suggestion?: string | null;
}

const EXCERPT_CONTEXT = 2;
const LONGEST_EXCERPT = 12;
const LONGEST_QUOTE = 2000;

/** Gives drafts their quotes, excerpts and ids, and masks secrets in all that they say. */
export async function finishFindings(sources: Sources, drafts: readonly Draft[]): Promise<Finding[]> {
  const taken = new Set<string>();
  const finished = await Promise.all(drafts.map((draft) => finish(sources, draft)));
  return finished.map(({ finding, identity }) => {
    // Two findings can be about the same lines.
    let id = idOf(identity);
    for (let n = 1; taken.has(id); n++) id = idOf([...identity, n]);
    taken.add(id);
    return { id, ...finding };
  });
}

export function mostSevereFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
}

/** Lowers what is more severe than a lens's `maxSeverity`. */
export function capped<Item extends { severity: Severity }>(item: Item, most: Severity = 'blocker'): Item {
  return severities.indexOf(item.severity) < severities.indexOf(most) ? { ...item, severity: most } : item;
}

async function finish(sources: Sources, draft: Draft): Promise<{ finding: Omit<Finding, 'id'>; identity: unknown[] }> {
  const { rule, severity, path, line, side = 'head', commits = [] } = draft;
  const mask = (text: string): Promise<string> => sources.redactor.text(text);
  const lines = path === null || line === null ? [] : await linesOf(sources, path, side);
  const endLine = line === null ? null : (draft.endLine ?? line);
  const quotedLines = lines.slice((line ?? 1) - 1, endLine ?? 0);
  const quote = clip(
    draft.quote === undefined ? quotedLines.join('\n').trim() : await mask(draft.quote),
    LONGEST_QUOTE,
  );
  const evidence = (draft.evidence ?? []).map(async (each) => ({ ...each, quote: await mask(each.quote) }));
  const finding = {
    rule,
    severity,
    title: clip((await mask(draft.title)).replace(/\s+/g, ' ').trim(), 300),
    body: (await mask(draft.body)).trim(),
    path,
    line,
    endLine,
    side,
    quote,
    commits,
    evidence: await Promise.all(evidence),
    suggestion: typeof draft.suggestion === 'string' ? await mask(draft.suggestion) : null,
    excerpt: line === null || quotedLines.length === 0 ? null : excerptOf(lines, line, endLine ?? line),
  };
  const occurrence = draft.quote === undefined && line !== null ? occurrenceOf(lines, quotedLines, line) : 0;
  return { finding, identity: [rule, path, ...(draft.key === undefined ? [squeeze(quote), occurrence] : [draft.key])] };
}

async function linesOf(sources: Sources, path: string, side: Side): Promise<readonly string[]> {
  const changed = await sources.changed(path);
  if (changed?.skipped === null) return side === 'head' ? changed.after : changed.before;
  const lines = await sources.file(sources.change[side], path);
  return typeof lines === 'string' ? [] : lines;
}

/** How many times the same lines stand earlier in the file. */
function occurrenceOf(lines: readonly string[], quoted: readonly string[], line: number): number {
  const sameAt = (start: number): boolean => quoted.every((text, i) => lines[start + i]?.trim() === text.trim());
  return lines.slice(0, line - 1).filter((_, start) => sameAt(start)).length;
}

function excerptOf(lines: readonly string[], line: number, endLine: number): Finding['excerpt'] {
  const startLine = Math.max(1, line - EXCERPT_CONTEXT);
  const last = Math.min(endLine + EXCERPT_CONTEXT, startLine + LONGEST_EXCERPT - 1);
  return { startLine, lines: lines.slice(startLine - 1, last).map((text) => clip(text, 400)) };
}

function idOf(identity: readonly unknown[]): string {
  return digestOf(identity).slice(0, 8);
}
