// What the formats say of running a change. Whatever holds a report's text is still untrusted.
import { type Finding, type Proof, droppedTest, untestedChange } from '../probes/index.js';
import type { TestSummary } from '../review/index.js';
import { MASK, clip, plural, withCommas } from '../system/index.js';
import { backtickSpan, isShownExactly } from './sanitise/code.js';
import { plainLine } from './sanitise/plain-text.js';

/** How to see a finding for oneself. */
export interface ShownProof {
  label: 'Proved' | 'Reproduced';
  /** One sentence on what happens. */
  claim: string;
  /** In the order in which one follows them. */
  steps: ProofStep[];
}

export interface ProofStep {
  kind: 'file' | 'patch' | 'command' | 'output';
  /** Prose, with no full stop. */
  caption: string;
  /** Empty unless it is a file. */
  path: string;
  text: string;
}

const EDIT_CLAIMS = new Map([
  [untestedChange.rule, 'No test fails with this edit.'],
  [droppedTest.rule, 'The command fails with the old test put back.'],
]);

/** Null unless the finding was reproduced. */
export function shownProof({ rule, proof }: Finding): ShownProof | null {
  if (proof?.status !== 'reproduced') return null;
  const label = rule.endsWith('/model') ? 'Reproduced' : 'Proved';
  const editClaim = EDIT_CLAIMS.get(rule);
  // A pull request that is short of room forgets a patch, and the command alone would show nothing.
  if (editClaim && !proof.patch) return { label, claim: 'Its edit was not kept. Prove again to see it.', steps: [] };
  return {
    label,
    claim: proof.reason ?? editClaim ?? 'The command fails at the head.',
    // What tests print as they pass tells nothing.
    steps: stepsOf(rule === untestedChange.rule ? { ...proof, output: '' } : proof),
  };
}

function stepsOf({ files, patch, command, output }: Proof): ProofStep[] {
  const step = (kind: ProofStep['kind'], caption: string, text?: string | null): ProofStep[] =>
    text ? [{ kind, caption, path: '', text }] : [];
  return [
    ...Object.entries(files).map(([path, text]): ProofStep => {
      return { kind: 'file', caption: `Save as ${span(path)}`, path, text };
    }),
    ...step('patch', 'Apply with `git apply`', patch),
    ...step('command', 'Run', command),
    ...step('output', 'The end of its output', output),
  ];
}

function span(code: string): string {
  return backtickSpan(plainLine(clip(code, 200)));
}

export const ALTERED = 'Some characters are masked or altered here, so it may not work as copied.';

/** Whether what a reader would copy differs from what was run. */
export function isAltered({ kind, text }: ProofStep): boolean {
  return kind !== 'output' && (text.includes(MASK) || !isShownExactly(text));
}

/** How much of a proof there is room for. A test or an edit is shown whole or not at all. */
export interface ProofRoom {
  output: boolean;
  /** In characters, for its files and its edit together. */
  longest: number;
}

/** From the whole to the least. The third still holds any test of a model's. */
export const PROOF_ROOMS = {
  whole: { output: true, longest: Infinity },
  noOutput: { output: false, longest: Infinity },
  short: { output: false, longest: 12_000 },
  least: { output: false, longest: 0 },
} satisfies Record<string, ProofRoom>;

const LONGEST_LONE_COMMAND = 1000;
const STEP_NAMES = { file: 'the test', patch: 'the edit', command: 'the command', output: 'the output' };

/** The steps that there is room for, and a sentence that names the others, or is empty. */
export function fitProof(all: readonly ProofStep[], room: ProofRoom): { steps: ProofStep[]; leftOut: string } {
  const pasted = all.filter(({ kind }) => kind === 'file' || kind === 'patch');
  const hasRoom = pasted.reduce((sum, { text }) => sum + text.length, 0) <= room.longest;
  const steps = all.filter(({ kind, text }) => {
    if (kind === 'command') return text.length <= Math.max(room.longest, LONGEST_LONE_COMMAND);
    return kind === 'output' ? room.output : hasRoom;
  });
  const names = new Set(all.filter((step) => !steps.includes(step)).map(({ kind }) => STEP_NAMES[kind]));
  return { steps, leftOut: names.size === 0 ? '' : `Left out here: ${[...names].join(', ')}. See the JSON report.` };
}

/** For where nothing is rendered. It is empty unless the finding was reproduced, and is not sanitised. */
export function proofText(finding: Finding, room: ProofRoom = PROOF_ROOMS.whole): string {
  const proof = shownProof(finding);
  if (!proof) return '';
  const { steps, leftOut } = fitProof(proof.steps, room);
  const parts = steps.map(({ caption, text }) => `${caption}:\n${text.replace(/\n$/, '')}`);
  return [`${proof.label}. ${proof.claim}`, ...parts, leftOut].filter(Boolean).join('\n\n');
}

export const VERIFIED = 'With it the reproduction passes, and the tests still pass.';

export function isVerified({ proof, suggestion }: Finding): boolean {
  return suggestion !== null && proof?.status === 'reproduced' && proof.verified === true;
}

/** What was run, in one line of prose. */
export function testsLine({ command, passed, failed, edits: { tried, noticed } }: TestSummary): string {
  const counts =
    passed === null ? '' : `: ${withCommas(passed)} passed${failed ? `, ${withCommas(failed)} failed` : ''}`;
  const edits = tried === 0 ? '' : ` The tests noticed ${noticed} of ${plural(tried, 'edit')}.`;
  return `Ran ${span(command)}${counts}.${edits}`;
}

/** How the error of a test command or of a preparation leads into what it printed. */
const BEFORE_OUTPUT = /(?<=\bIts (?:output ends|command .{0,200}):)\n/;

/** A lens's error, apart from the output that it ends with, whose lines must keep their shape. */
export function splitError(error: string): { message: string; output: string } {
  const at = error.search(BEFORE_OUTPUT);
  return at < 0 ? { message: error, output: '' } : { message: error.slice(0, at), output: error.slice(at + 1) };
}
