import { plainText } from './sanitise/plain-text.js';

/** Programs look these up in the repository, so they must parse back to their real values. */
const EXACT_KEYS = ['path', 'oldPath', 'quote'];
const EXACT_MEMBER = new RegExp(`^( *"(?:${EXACT_KEYS.join('|')})": )(".*")`, 's');

/** Every token, marker and command needs one of these, and none of them is part of a JSON escape. */
const SIGNAL_CHARACTER = /[_:#<]|[^ -~]/g;

/** The report as indented JSON with a final newline. Its raw text holds no token, and the 🎯 line only in `line`. */
export function renderJson(report: object): string {
  function harmless(this: unknown, key: string, value: unknown): unknown {
    const exact = EXACT_KEYS.includes(key) || (this === report && key === 'line');
    return typeof value === 'string' && !exact ? plainText(value) : value;
  }
  const lines = JSON.stringify(report, harmless, 2).split('\n');
  const escaped = lines.map((line) => line.replace(EXACT_MEMBER, (_, key: string, value: string) => key + hide(value)));
  return `${escaped.join('\n')}\n`;
}

function hide(literal: string): string {
  if (plainText(literal) === literal) return literal;
  return literal.replace(SIGNAL_CHARACTER, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
