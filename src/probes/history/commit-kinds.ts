const FIX =
  /\b((bug|hot)?fix(e[sd]|ing)?|bug|regression|crash(es)?|segfault|(mem(ory)?[- ]?)?leaks?|deadlock|race condition|(over|under)flow|use[- ]after[- ]free|double[- ]free|vulnerability|CVE-\d+|prevents?|guard against)\b/i;
/** What is called a fix without mending how the program behaves. */
const COSMETIC =
  /^(docs?|style|chore|ci|build|tests?|refactor|feat|perf)(\(.*?\))?!?:|^fix\((deps|docs?)\)|\bfix\w*:? (the |a )?(flaky |failing |broken )?(tests?|ci)\b|\bflaky\b.{0,40}\btests?\b|\b(typos?|spelling|grammar|wording|comments?|docs?|docstrings?|documentation|readme|changelog|lint(s|er|ing)?|eslint|clippy|flake8|mypy|formatting|indent(ation)?|whitespace|(code|coding) style|warnings?)\b/i;
const RELEASE =
  /^(\w+(\(.*?\))?: )?((release|version|bump( version)?( to)?|prepare( for)?|start( version)?|publish)\b.{0,40}?)?\bv?\d+\.\d+[\w.+-]*( release)?( \(#\d+\))?$|^(chore\(release\)|release(\(.*?\))?):|^(chore: )?(release|bump(ed)? (the )?version|version (bump|packages))\b(?! \w+ )/i;
const UPDATE =
  /^\w+\(deps[\w-]*\)|\bbump \S+ from\b|\bbump the .* group\b|\b(update|upgrade|bump)\b.{0,30}\b(dependenc(y|ies)|deps|requirements)\b/i;

/** Whether a commit's subject says that it mends a fault. */
export function isFix(subject: string): boolean {
  return FIX.test(subject) && !COSMETIC.test(subject) && !isUpdate(subject);
}

/** Whether a commit's subject says that it moves to other versions of dependencies. */
export function isUpdate(subject: string): boolean {
  return UPDATE.test(subject);
}

/** Whether a commit's subject says that it only marks a version of the project. */
export function isRelease(subject: string): boolean {
  return RELEASE.test(subject) && !/\bfrom v?\d/.test(subject);
}
