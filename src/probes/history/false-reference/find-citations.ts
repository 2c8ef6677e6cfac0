import type { Passage } from './read-passages.js';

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

const OTHER_PROJECT =
  /\b(upstream|downstream|vendor(ed|ing)?|submodule|fork|(back)?ported|(copied|adapted|taken|imported) from|\w+\.git|cherry[- ]?pick(ed)?|their|(repo|repository|project)'s)\b|[\w-]\/[\w.-]+[#@]\w/i;
/** A product's name as a label, as in `OpenSSL: supported since 1a2b3c4`. */
const LABEL = /\b(?!GitHub)[A-Za-z]+[a-z][A-Z]\w*: [^.:]{0,40}(\d[\d.]* \(commit )?$/;
const EXAMPLE = /\b(e\.g\.|example|for instance|such as|looks? like|prints|outputs?)(?!\w)/i;
/** Git writes the first, about commits that may never have been pushed. */
const REWRITTEN = /\b(this reverts commit|reversing\s+changes|fixup!|squash|rebase|force[- ]push|amend)/i;
const NOT_A_COMMIT = /\b(checksum|digest|sha-?256|md5|image|container|uuid|colou?r|pin(s|ned)?|uses:)/i;
const LINK = /https?:\/\/(?:www\.)?([\w.-]+\/[\w.-]+\/[\w.-]+)\/(?:-\/)?(?:commits?|compare|blob|tree|pull|issues)\b/g;
/** The word before `commit` or `issue`, in `OpenSSL commit 1a2b3c4` or `node issue #12`. */
const QUALIFIER = /([\w.+-]+)(?:'s)?[ \t]+(?:commits?|PRs?|pull requests?|issues?|bug):?\s+[`(]?$/i;
const PLAIN_WORD =
  /^(an?|the|this|that|our|my|its|in|into|on|of|to|by|at|as|for|from|with|since|after|before|until|per|via|and|or|but|is|was|see|when|while|because|than|like|which|what|how|both|also|cf\.|fix|close|resolve|revert|undo|read|check|github|git|merge|open|old|new|earlier|previous|recent|original|parent|base|bad|first|last|known|\w+(ed|ing|es|ts|ns|ks|ds|rs|ws|ps)|.*\.|-+)$/i;
/** `in OpenSSL`, `of the zlib repository`, `in rust-lang/rust`. */
const OWNER =
  /^[`)]?\s+(?:in|of|from|on)\s+(?:(?:the\s+)?(?!this|our|the)\S+\s+(?:repo|project|tree|library|tracker)|(?!PR\b|CI\b|HEAD\b)[A-Z]\w|[\w-]+\/[\w-]+(?![\w/-]|\.\w))/;
const OTHER_VERSION =
  /\b(v?\d+\.\d+\.\d+|v\d+\.\d+|(as of|at|in) (commit )?`?[0-9a-f]{7,40}|trace(back)?|backtrace|panic(ked)?|crash(ed|es)? at)\b/i;

/** Whether the words around a citation say that it is to something other than this repository as it is now. */
function isElsewhere(kind: string, before: string, after: string, site: string | null): boolean {
  const around = `${before} ${after}`;
  // A link's target says what is meant.
  if (/^`?\][([]/.test(after) || OTHER_PROJECT.test(around) || OWNER.test(after)) return true;
  if (EXAMPLE.test(before.slice(-60)) || LABEL.test(before)) return true;
  if ([...around.matchAll(LINK)].some(([, repository]) => repository?.toLowerCase() !== site)) return true;
  if (kind === 'place') return OTHER_VERSION.test(around);
  const qualifier = QUALIFIER.exec(before)?.[1];
  if (qualifier !== undefined && !PLAIN_WORD.test(qualifier)) return true;
  return kind === 'commit' && (REWRITTEN.test(around) || NOT_A_COMMIT.test(before.slice(-60)));
}
