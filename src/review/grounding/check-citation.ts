import type { Evidence } from '../../probes/index.js';
import { clip, messageOf } from '../../system/index.js';
import { type Sources, numberIn } from '../sources.js';
import { spellingsOf } from './anchor-quote.js';
import { findQuote } from './find-quote.js';

interface Citation {
  ref: string;
  path: string | null;
  quote: string;
}

export type Verified<Value> = { value: Value } | { problem: string };

export async function checkCommit(sources: Sources, ref: string): Promise<Verified<string>> {
  return unlessFailing<string>(ref, async () => {
    const sha = await sources.resolve(ref);
    return sha === null ? { problem: `"${clip(ref, 80)}" is no commit of this repository` } : { value: sha };
  });
}

/** Finds a citation's quote in that file at that commit, or with no path, in the commit's or pull request's text. */
export function checkCitation(sources: Sources, citation: Citation): Promise<Verified<Evidence>> {
  const { ref, path, quote } = citation;
  return unlessFailing<Evidence>(ref, async () => {
    const found = await (path === null ? inText(sources, citation) : inFile(sources, { ...citation, path }));
    if (found) return { value: found };
    const place = `${path === null ? 'the text of' : `${clip(path, 200)} at`} ${clip(ref, 80)}`;
    return { problem: quote === '' ? `${place} does not exist` : `"${clip(quote, 80)}" is not in ${place}` };
  });
}

async function inText(sources: Sources, { ref, quote }: Citation): Promise<Evidence | null> {
  const has = (text: string): boolean => quote === '' || findQuote(text.split('\n'), quote).length > 0;
  const number = numberIn(ref);
  const discussion = number === null ? null : await sources.discussion(number);
  const texts = discussion ? [discussion.title, discussion.body, ...discussion.comments.map(({ body }) => body)] : [];
  if (texts.some(has)) return { ref: `#${number}`, path: null, line: null, quote };

  const sha = await sources.resolve(ref);
  const commit = sha === null ? null : await sources.commit(sha);
  if (commit === null) return null;
  const found = has(commit.message) || (commit.sha === sources.change.head && has(await sources.authorsText()));
  return found ? { ref: number === null ? commit.sha : `#${number}`, path: null, line: null, quote } : null;
}

async function inFile(sources: Sources, { ref, path, quote }: Citation & { path: string }): Promise<Evidence | null> {
  const sha = await sources.resolve(ref);
  if (sha === null) return null;
  const number = numberIn(ref);
  const lookIn = async (commit: string, label: string): Promise<Evidence | null> => {
    for (const [name, lines] of await sources.files(commit, spellingsOf(path))) {
      if (quote === '' && lines !== 'absent') return { ref: label, path: name, line: null, quote };
      const [place] = typeof lines === 'string' ? [] : findQuote(lines, quote);
      if (place) return { ref: label, path: name, line: place.line, quote };
    }
    return null;
  };
  const found = await lookIn(sha, number === null ? sha : `#${number}`);
  if (found || number !== null) return found;
  // Rule files are shown from the tip of the base branch, and `show` shows the lines that a commit removed.
  const other = ref === 'base' ? sources.change.baseTip : (await sources.commit(sha))?.parents[0];
  return other === undefined ? null : lookIn(other, other);
}

async function unlessFailing<Value>(ref: string, check: () => Promise<Verified<Value>>): Promise<Verified<Value>> {
  try {
    return await check();
  } catch (error) {
    return { problem: `${clip(ref, 80)} could not be checked (${messageOf(error)})` };
  }
}
