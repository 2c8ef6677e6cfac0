import { type ChangedFile, addedLines } from '../../git/change.js';
import { isAncestor } from '../../git/history/ancestry.js';
import type { Evidence, Finding } from '../../probes/finding.js';
import { blankComments, blankLikelyComments } from '../../syntax/blank-comments.js';
import { type Verified, checkCitation } from '../grounding/check-citation.js';
import { findQuote } from '../grounding/find-quote.js';
import type { Sources } from '../sources.js';

export interface Rebuttal {
  premise: string;
  ref: string | null;
  path: string | null;
  quote: string;
}

const PROSE = /\.(md|mdx|markdown|rst|txt|adoc)$|(^|\/)(README|CHANGELOG|NOTES)$/i;
const OWN_WORDS = "the change's own comments, prose and description refute nothing";

/** A rebuttal counts if it names a premise, and quotes code or the record: something the author could not just assert. */
export async function checkRebuttal(
  sources: Sources,
  blocker: Finding,
  rebuttal: Rebuttal,
): Promise<Verified<Evidence>> {
  const { premise, ref, path, quote } = rebuttal;
  if (premise.trim() === '') return { problem: 'it names no premise of the finding' };
  if (quote.trim() === '') return { problem: 'it quotes nothing' };
  if (path === null && ref === null) return { problem: OWN_WORDS };
  const checked = await checkCitation(sources, { ref: ref ?? 'head', path, quote });
  if ('problem' in checked) return checked;

  const { repo, change } = sources;
  const commit = await sources.resolve(checked.value.ref);
  if (commit === change.head) {
    const file = checked.value.path === null ? null : await sources.changed(checked.value.path);
    const isOwn = checked.value.path === null || (file !== null && !(await standsInCode(file, quote)));
    return isOwn ? { problem: OWN_WORDS } : checked;
  }
  if (change.commits.some(({ sha }) => sha === commit)) return { problem: OWN_WORDS };
  // Anyone can open another pull request that says what suits them.
  const cited = [...blocker.commits, ...blocker.evidence.map((each) => each.ref)].includes(checked.value.ref);
  if (!cited && (commit === null || !(await isAncestor(repo, commit, change.baseTip)))) {
    return { problem: 'it quotes neither the base branch nor anything that the finding cites' };
  }
  // What the change removed says nothing about the code as it will be, unless the finding is about the past.
  const isStale =
    ref === null || (checked.value.path !== null && (await isRemoved(sources, checked.value.path, quote)));
  return isStale && !cited ? { problem: 'what it quotes is not there after the change' } : checked;
}

async function standsInCode(file: ChangedFile, quote: string): Promise<boolean> {
  if (file.skipped !== null) return false;
  const added = new Set(addedLines(file).map(({ number }) => number));
  const code = PROSE.test(file.path) ? [] : await blankComments(file.path, file.after);
  const lines = file.after.map((line, i) => (added.has(i + 1) ? (code[i] ?? '') : line));
  return [quote, blankLikelyComments(quote)].some((each) => findQuote(lines, each).length > 0);
}

async function isRemoved(sources: Sources, path: string, quote: string): Promise<boolean> {
  const file = await sources.changed(path);
  return file !== null && findQuote(file.before, quote).length > 0 && findQuote(file.after, quote).length === 0;
}
