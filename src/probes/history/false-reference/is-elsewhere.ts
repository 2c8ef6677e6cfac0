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
export function isElsewhere(kind: string, before: string, after: string, site: string | null): boolean {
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
