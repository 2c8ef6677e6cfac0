import { unescape } from 'node:querystring';
import { isProsePath } from '../../prose.js';
import { ownSite } from '../../own-site.js';

export interface Mention {
  /** The path as it is written. */
  text: string;
  /** A link has one meaning, while a path in a sentence or a command may start from any folder above. */
  isLink: boolean;
  /** Whether it stands where only a path can, as after `cd`. */
  isPlace: boolean;
}

const PATH_CHARACTER = /[\p{L}\p{N}_@.+~%/-]/u;
const LONGEST_LINE = 2000;
const IMPORT = /^\s*(import\b|from \S+ import\b|#\s*include\b)|\b(from|require\(|import\()\s*["']/;
const TELLS_OF_PAST = /\b(removed|renamed|deleted|moved|replaced|formerly|previously|no longer|used to)\b/i;
const CLEANS_UP = /\b(rm|git mv|rimraf) [^;&|]*$/;
const LINK = /(\]\(<?|^\s*\[[^\]]+\]:\s*|\b(href|src)=["'])$/;
const PLACE = /\b(cd|pushd|working-directory:|directory:)\s+["']?$/;

/** The paths in a line that hold `term`. */
export function mentionsIn(path: string, line: string, term: string, remoteUrl: string | undefined): Mention[] {
  const isProse = isProsePath(path);
  if (line.length > LONGEST_LINE || IMPORT.test(line) || (isProse && TELLS_OF_PAST.test(line))) return [];
  const mentions: Mention[] = [];
  for (let at = line.indexOf(term); at >= 0;) {
    let [start, end] = [at, at + term.length];
    while (PATH_CHARACTER.test(line.charAt(start - 1))) start--;
    while (PATH_CHARACTER.test(line.charAt(end))) end++;
    const [before, after] = [line.slice(0, start), line.slice(end)];
    const text = pathOf(before, unescape(line.slice(start, end)).replace(/(?<=\w)\.+$/, ''), remoteUrl);
    // The words of a link are no path: its target counts.
    const isLabel = isProse && /^`?\][([]/.test(after);
    if (text !== null && !isLabel && !CLEANS_UP.test(before) && (text.endsWith('/') || !/^[*${]/.test(after))) {
      mentions.push({ text, isLink: isProse && LINK.test(before), isPlace: PLACE.test(before) });
    }
    at = line.indexOf(term, end);
  }
  return mentions;
}

function pathOf(before: string, written: string, remoteUrl: string | undefined): string | null {
  if (written.startsWith('//')) {
    const site = ownSite(remoteUrl);
    const isOwn = site !== null && written.toLowerCase().startsWith(`//${site}/`);
    return isOwn
      ? (/^\/(?:blob|tree)\/(?:main|master|HEAD)(\/.+)/.exec(written.slice(site.length + 2))?.[1] ?? null)
      : null;
  }
  if (/[*\\]$/.test(before)) return before.endsWith('**') && /^\w/.test(written) ? written : null;
  // After a variable, such as `$ROOT/` or `${{ github.workspace }}/`, a name alone could be anywhere.
  if (!/[$})]$/.test(before)) return written;
  return /^\w*\/(.+\/.+)$/.exec(written)?.[1] ?? null;
}
