import type { Finding } from '../../probes/index.js';
import { plural } from '../../system/index.js';
import { plainText } from '../sanitise/plain-text.js';
import { ALTERED, type ProofStep, isAltered, shownProof, splitError } from '../shown-proof.js';
import type { TerminalView } from './paint.js';
import { cutToColumns, expandTabs, hanging, indented, wrap, wrapProse } from './wrap.js';

const MOST_OUTPUT_LINES = 12;
const MOST_EDIT_LINES = 24;
/** Stack frames of Node itself and TAP's bookkeeping, which would push the failure out of the last few lines. */
const FILLER = /\bnode:[\w/]+:\d+|^\s*(?:# \w+ [\d.]+|1\.\.\d+|duration_ms: [\d.]+|---|\.\.\.)$/;

/** None unless the finding was reproduced. */
export function proofLines(finding: Finding, view: TerminalView): string[] {
  const proof = shownProof(finding);
  if (!proof) return [];
  const { paint, width } = view;
  const inner = { ...view, width: width - 2 };
  // An edit is shown to be read, not to be copied.
  const altered = proof.steps.some((step) => step.kind !== 'patch' && isAltered(step));
  return [
    ...hanging(`= ${proof.label.toLowerCase()}: `, proof.claim, width, (label) => paint(label, 'bold', 'green')),
    ...indented([...proof.steps.flatMap((step) => stepLines(step, inner)), ...(altered ? aside(ALTERED, inner) : [])]),
  ];
}

/** `error` may end with what a command printed. */
export function errorLines(error: string, view: TerminalView): string[] {
  const { message, output } = splitError(error);
  return [...wrapProse(message, view.width).map((line) => view.paint(line, 'yellow')), ...outputLines(output, view)];
}

function stepLines({ kind, caption, text }: ProofStep, view: TerminalView): string[] {
  if (kind === 'patch') return editLines(text, view);
  if (kind === 'output') return outputLines(text, view, MOST_OUTPUT_LINES);
  if (kind === 'file') return [...aside(`${caption}:`, view), ...indented(linesOf(text))];
  return linesOf(text).map((line, i) => view.paint(`${i === 0 ? '$' : ' '} ${line}`, 'bold'));
}

function aside(text: string, { paint, width }: TerminalView): string[] {
  return wrap(text, width).map((line) => paint(line, 'dim'));
}

function linesOf(text: string): string[] {
  return expandTabs(plainText(text)).trimEnd().split('\n');
}

function outputLines(output: string, { paint, width }: TerminalView, most = Infinity): string[] {
  const all = linesOf(output).filter((line) => line.trim() !== '');
  const shown = all.length > most ? ['…', ...all.filter((line) => !FILLER.test(line)).slice(-most)] : all;
  // A cut can leave a word that is a signal.
  return shown.map((line) => `${paint('│', 'blue')} ${plainText(cutToColumns(line.trimEnd(), 2 * width))}`);
}

/** The lines that a patch removes and adds, numbered like an excerpt. */
function editLines(patch: string, view: TerminalView): string[] {
  const rows = changedRows(linesOf(patch));
  const shown = rows.slice(0, MOST_EDIT_LINES);
  const digits = Math.max(0, ...shown.map(({ number }) => String(number).length));
  const more = rows.length - shown.length;
  return [
    ...shown.map(({ sign, number, code }) =>
      view.paint(
        `${sign} ${String(number).padStart(digits)} │ ${plainText(code)}`.trimEnd(),
        sign === '+' ? 'green' : 'red',
      ),
    ),
    ...(more > 0 ? aside(`… and ${plural(more, 'more line')}. --format markdown has the whole patch.`, view) : []),
  ];
}

interface ChangedRow {
  sign: '+' | '-';
  number: number;
  code: string;
}

/** Of a patch to one file. */
function changedRows(lines: readonly string[]): ChangedRow[] {
  const rows: ChangedRow[] = [];
  let next: Record<ChangedRow['sign'], number> | undefined;
  for (const line of lines) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const [sign] = line;
    if (hunk) next = { '-': Number(hunk[1]), '+': Number(hunk[2]) };
    else if (next && (sign === '+' || sign === '-')) rows.push({ sign, number: next[sign]++, code: line.slice(1) });
    else if (next && sign !== '\\') next = { '-': next['-'] + 1, '+': next['+'] + 1 };
  }
  return rows;
}
