import type { Proof } from '../probes/index.js';
import { plainText } from './sanitise/plain-text.js';

/** Programs look these up in the repository, so they must parse back to their real values. */
const EXACT_KEYS = ['path', 'oldPath', 'quote'];
/** And they run these parts of a proof, with its `files`. */
const EXACT_PROOF_KEYS = ['command', 'patch'];
const LITERAL = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/** Every token, marker and command needs one of these, and none of them is part of a JSON escape. */
const SIGNAL_CHARACTER = /[_:#<]|[^ -~]/g;

/** The report as indented JSON with a final newline. Its raw text holds no token, and the 🎯 line only in `line`. */
export function renderJson(report: object): string {
  const exactKeys = new Map<unknown, string[]>([[report, ['line']]]);
  function harmless(this: unknown, key: string, value: unknown): unknown {
    if (key === 'proof' && isProof(value))
      exactKeys.set(value, EXACT_PROOF_KEYS).set(value.files, Object.keys(value.files));
    const exact = EXACT_KEYS.includes(key) || exactKeys.get(this)?.includes(key);
    return typeof value === 'string' && !exact ? plainText(value) : value;
  }
  const lines = JSON.stringify(report, harmless, 2).split('\n');
  const escaped = lines.map((line) => (line.startsWith('  "line": ') ? line : line.replace(LITERAL, hide)));
  return `${escaped.join('\n')}\n`;
}

function isProof(value: unknown): value is Proof {
  return typeof value === 'object' && value !== null && 'files' in value && Boolean(value.files);
}

function hide(literal: string): string {
  if (plainText(literal) === literal) return literal;
  return literal.replace(SIGNAL_CHARACTER, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
