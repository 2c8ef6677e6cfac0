const WORDS = ['example', 'sample', 'placeholder', 'dummy', 'fake', 'your', 'changeme', 'replace', 'redacted'];
/** In one case or capitalised: random text seldom spells a word so. */
const STAND_IN = new RegExp(
  WORDS.flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)]).join('|'),
);
/** The token that GitHub's documentation shows. */
const DOCUMENTED = /_16C7e42F292c6912E7710c838347Ae178B4a$/;

/** Whether a value only stands for a secret: it says so, or most of it repeats or counts up. */
export function isPlaceholder(value: string): boolean {
  if (STAND_IN.test(value) || DOCUMENTED.test(value) || /x{8}|X{8}|\*{4}|\.{3}/.test(value)) return true;
  const body = value.replace(/^https:.*\/|^[A-Za-z_]{2,10}[_-]|^AKIA/, '');
  const steps = Array.from({ length: body.length - 1 }, (_, i) => body.charCodeAt(i + 1) - body.charCodeAt(i));
  return steps.filter((step) => step === 0 || step === 1).length > steps.length * 0.8;
}

/** Whether a password is more than words and a number, as `postgres`, `secret123` and `my-pass-2` are. */
export function looksGenerated(value: string): boolean {
  if (value.length < 8 || /p[a@4]ssw[o0]?r?d|^s[e3]cr[e3]t.{0,4}$/i.test(value)) return false;
  const switches = value.match(/\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]/g) ?? [];
  return switches.length >= (/\d/.test(value) ? 3 : 5);
}
