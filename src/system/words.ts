import { pastPrivateKey } from './secrets/past-private-key.js';

const LONGEST_TOKEN = 200;
/** An installation token of GitHub is longer than others, and has dots. */
const DOTTED_TOKEN = /ghs_\d{1,20}_[\w.-]{1,2000}/g;
const LONGEST_DOTTED = 2025;

/** `12,345`. Whole numbers avoid `toLocaleString`, whose first call takes 25 ms to load its data. */
export function withCommas(count: number): string {
  return Number.isInteger(count) ? `${count}`.replace(/\B(?=(\d{3})+$)/g, ',') : count.toLocaleString('en-US');
}

/** `1 file`, `2 files`. */
export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : many}`;
}

/** `4 MiB`. */
export function mebibytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MiB`;
}

/** `a, b, c and 4 more`. */
export function listSome(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Cuts text to at most `length` characters, and shows the cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, tokenAround(text, length - 1).start).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** Like `clip`, keeping the end. */
export function clipStart(text: string, length: number): string {
  if (text.length <= length) return text;
  const at = text.length - length + 1;
  return `…${text.slice(Math.max(tokenAround(text, at).end, pastPrivateKey(text, at)))}`;
}

/** A cut never goes through what may be a secret, because masking would not know the part that is left. */
function tokenAround(text: string, at: number): { start: number; end: number } {
  const { start, end } = plainTokenAround(text, at);
  const from = Math.max(0, at - LONGEST_DOTTED);
  for (const { index, 0: dotted } of text.slice(from, at + LONGEST_DOTTED).matchAll(DOTTED_TOKEN)) {
    const [first, last] = [from + index, from + index + dotted.length];
    if (first < end && start < last) return { start: Math.min(start, first), end: Math.max(end, last) };
  }
  return { start, end };
}

function plainTokenAround(text: string, at: number): { start: number; end: number } {
  const isToken = (i: number): boolean => Math.abs(i - at) <= LONGEST_TOKEN && /[\w+=-]/.test(text.charAt(i));
  let [start, end] = [at, at];
  while (isToken(start - 1)) start--;
  while (isToken(end)) end++;
  const token = text.slice(start, end);
  return start < at && at < end && token.length >= 16 && /\d/.test(token) ? { start, end } : { start: at, end: at };
}

export function shortSha(sha: string): string {
  return sha.slice(0, 8);
}

/** The sentence for a name that is not one of `known`: the nearest valid name, then all of them. */
export function unknownName(kind: string, name: string, known: readonly string[]): string {
  const guess = nearest(name, known);
  return `Unknown ${kind} "${name}".${guess ? ` Did you mean "${guess}"?` : ''} Known: ${known.join(', ')}.`;
}

export function nearest(name: string, known: readonly string[]): string | undefined {
  const wanted = name.slice(0, 200).normalize('NFKC').toLowerCase();
  const [best] = known
    .map((candidate) => ({ candidate, distance: distanceTo(wanted, candidate.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.max(2, wanted.length / 2.5) ? best.candidate : undefined;
}

function distanceTo(wanted: string, candidate: string): number {
  const distance = editDistance(wanted, candidate);
  return wanted.length > 3 && candidate.includes(wanted) ? Math.min(distance, 2) : distance;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
