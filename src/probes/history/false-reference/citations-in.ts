import { isElsewhere } from './is-elsewhere.js';
import type { Passage } from './passages-of.js';

export interface Reference {
  kind: 'commit' | 'number' | 'place';
  /** An id, a number, or `path:line`. */
  target: string;
  /** The sentence that holds it, as far as it is on this line. */
  words: string;
  passage: Passage;
}

/** A citation that leads nowhere. */
export interface DeadReference {
  citation: Reference;
  title: string;
  evidence: string;
  excused?: boolean;
}

/** The first group of `pattern` is the target. `isMeant` gets the text on each side of the match. */
interface Form {
  kind: Reference['kind'];
  pattern: RegExp;
  isMeant: (target: string, before: string, after: string) => boolean;
}

const SAYS_COMMIT = /\bcommits?:?\s+(?:`?[0-9a-f]{7,40}`?(?:,|,? and)\s+)*[`(]?$/i;
const COMMIT_CUE =
  /\b(?:(?:introduced|added|removed|fixed|broken?|caused|changed|landed|merged|reverted|done|regress(?:ed|ion)|bug|fix|change)\s+(?:in|by|since|from|with)|follow[- ]?up(?: to| for)?:?|(?:fixes|reverts?|see|since|as of):?)\s+`?$/i;
const NUMBER_CUE =
  /(?:\b(?:PRs?|pull requests?|issues?|bug|fix(?:e[sd])?|close[sd]?|resolve[sd]?|reverts?|see|refs?|supersedes|in|by|from|of|to|on|and|after|since|per):?\s+|\w \(|#\d+, )$/i;
/** `#333` and `#102030` are colours too. */
const STYLE = /colou?r|background|border|\b(fill|stroke|gr[ae]y|black|white|theme|hex|css)\b|#[0-9]*[a-f][0-9a-f]*\b/i;

const FORMS: Form[] = [
  {
    kind: 'commit',
    pattern: /(?<![\w/@#=.-])([0-9a-f]{7,40})(?![\w/-]|\.\w)/g,
    isMeant(id, before, after) {
      if (!/[a-f]/.test(id) || id.startsWith('00000')) return false;
      if (SAYS_COMMIT.test(before)) return /\d/.test(id) || id.length > 7;
      return /\d/.test(id) && id.length !== 32 && (COMMIT_CUE.test(before) || after.startsWith(' ("'));
    },
  },
  {
    kind: 'number',
    pattern: /(?<![\w/&#])#([1-9]\d{0,6})(?![\w-]|\.\d)/g,
    isMeant: (digits, before, after) =>
      (NUMBER_CUE.test(before) || (before.trim() === '' && /^ [a-z]+(ed|s)\b/.test(after))) &&
      !(
        [3, 4, 6].includes(digits.length) &&
        (STYLE.test(before + after) || digits.length === 6) &&
        !/(PR|issue|request|es) $/i.test(before)
      ),
  },
  { kind: 'number', pattern: /\b(?:PR|[Pp]ull request) ([1-9]\d{0,6})(?![\w/-]|\.\d)/g, isMeant: () => true },
  {
    kind: 'place',
    pattern: /(?<![\w/\\@:.~$-])((?:[\w.-]{1,80}\/){0,12}[\w.-]{1,80}\.[A-Za-z]\w{0,5}:[1-9]\d{0,5})(?![\w:]|\.\d)/g,
    isMeant: (_, __, after) => !after.startsWith(' +0x'),
  },
];

/** What a passage cites of this repository, whose address is `site`. */
export function citationsIn(passage: Passage, site: string | null): Reference[] {
  const { text, above, below } = passage;
  const cite = (kind: Reference['kind'], target: string, at: number): Reference => ({
    kind,
    target,
    words: sentenceAt(text, at),
    passage,
  });
  const linked = [
    ...text.matchAll(/https:\/\/([\w./-]{1,200}?)\/(?:commit\/([0-9a-f]{7,40})|(?:pull|issues)\/(\d{1,7}))\b/g),
  ]
    .filter((match) => match[1]?.toLowerCase() === site)
    .map(({ index, 2: id, 3: number = '' }) => cite(id ? 'commit' : 'number', id ?? number, index));
  const written = FORMS.flatMap(({ kind, pattern, isMeant }) =>
    [...text.matchAll(pattern)].flatMap(({ index, 0: whole, 1: target = '' }) => {
      const before = `${above} ${text.slice(0, index)}`.slice(-300);
      const after = `${text.slice(index + whole.length)} ${below}`.slice(0, 300);
      return isMeant(target, before, after) && !isElsewhere(kind, before, after, site) ? cite(kind, target, index) : [];
    }),
  );
  return [...linked, ...written];
}

/** Whole sentences, so that a secret in them is masked as it is in the whole text. */
function sentenceAt(text: string, at: number): string {
  const [start, end] = [text.lastIndexOf('. ', at), text.indexOf('. ', at)];
  return text.slice(start < 0 ? 0 : start + 2, end < 0 ? text.length : end + 1).trim();
}
