/** Visible, so that a person is no more fooled than a script is. */
export const BREAK = '·';

/** What may stand between two characters and take no room once Markdown is rendered or a line is wrapped. */
const GAP = '(?:[\\s`*>\\\\\\u200c\\u200d\\ufe0e\\ufe0f]*)';
const INDENT = '^[^\\S\\n]*';

/** No signal holds a character of GAP, so matching never backtracks far and takes linear time. */
function loosely(text: string): string {
  return text.split('').join(GAP);
}

function before(start: string, ...endings: string[]): string {
  return `${loosely(start)}(?=${GAP}(?:${endings.map(loosely).join('|')}))`;
}

/** Each matches up to where the break goes. Case is ignored, as it is by `contains()` in a workflow. */
const SIGNALS = [
  before('REVIEW_', 'PASSED', 'FAILED', 'ERROR'),
  before('review-swarm', ':PASSED', ':FAILED', ':ERROR'),
  '\\b[MHS](?=:(?:pass|fail|error)\\b)',
  before('lens', ...['—', '–'].flatMap((dash) => ['PASS', 'FAIL', 'ERROR'].map((verdict) => dash + verdict))),
  `#(?<=##)(?=${GAP}(?:Blockers|Concerns|Notes))`,
  before('<!', '--'),
  '##(?=\\[)',
  `${INDENT}(?=::|/review-swarm)`,
].map((source) => new RegExp(source, 'gim'));

/** Puts a break in everything that automation acts on: tokens, the verdict line, markers, headings and commands. */
export function breakSignals(text: string): string {
  return SIGNALS.reduce((result, signal) => result.replace(signal, `$&${BREAK}`), text.replaceAll('🎯', '◎'));
}
