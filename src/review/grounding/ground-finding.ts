import type { Evidence } from '../../probes/finding.js';
import { clip } from '../../system/words.js';
import type { Draft } from '../finish-findings.js';
import type { Proposal } from '../parse-answer.js';
import type { Sources } from '../sources.js';
import { anchorQuote } from './anchor-quote.js';
import { type Checked, checkCitation, checkCommit } from './check-citation.js';

/** What is left of a model's finding once code has checked it. */
export interface Grounded {
  proposal: Proposal;
  /** Null when its own quote is nowhere. */
  draft: Draft | null;
  /** With a draft, the citations that were struck out; without one, why it is dropped. */
  problems: string[];
}

export async function groundFinding(sources: Sources, rule: string, proposal: Proposal): Promise<Grounded> {
  const { severity, title, body, quote } = proposal;
  const [anchor, commits, evidence] = await Promise.all([
    anchorQuote(sources, proposal),
    Promise.all(proposal.commits.map((ref) => checkCommit(sources, ref))),
    Promise.all(proposal.evidence.map((citation) => checkCitation(sources, citation))),
  ]);
  const struck = [...commits, ...evidence].flatMap((checked) => ('problem' in checked ? checked.problem : []));
  if (anchor === null) return { proposal, draft: null, problems: [whyUnanchored(proposal), ...struck] };
  const draft: Draft = {
    rule,
    severity,
    title,
    body,
    ...anchor,
    // In a file, the real lines take the place of the model's copy of them.
    quote: anchor.line === null ? quote : undefined,
    commits: [...new Set(valuesOf(commits))],
    evidence: valuesOf<Evidence>(evidence),
    suggestion: anchor.side === 'head' && anchor.line !== null ? proposal.suggestion : null,
  };
  return { proposal, draft, problems: struck };
}

function valuesOf<Value>(checks: readonly Checked<Value>[]): Value[] {
  return checks.flatMap((checked) => ('value' in checked ? [checked.value] : []));
}

function whyUnanchored({ path, quote }: Proposal): string {
  if (quote.trim() === '') return 'it quotes nothing';
  const place = path === null ? 'the description or a commit message' : clip(path, 200);
  return `its quote, "${clip(quote.trim(), 80)}", is not in ${place}`;
}
