import type { Finding } from '../../probes/index.js';
import { codeBlock, passiveLanguage } from '../sanitise/code.js';
import { markdownLine } from '../sanitise/markdown.js';
import { ALTERED, type ProofRoom, type ProofStep, fitProof, isAltered, shownProof } from '../shown-proof.js';
import { folded, joinBlocks } from './blocks.js';

const MOST_UNFOLDED_LINES = 40;

/** Empty unless the finding was reproduced. */
export function proofMarkdown(finding: Finding, room: ProofRoom): string {
  const proof = shownProof(finding);
  if (!proof) return '';
  const { steps, leftOut } = fitProof(proof.steps, room);
  return joinBlocks(
    `**${proof.label}** ${markdownLine(proof.claim)}`,
    ...steps.map(stepMarkdown),
    leftOut && `_${leftOut}_`,
  );
}

/** The name by which a fence colours a file's code. */
export function languageOf(path: string | null): string {
  return passiveLanguage(/\.(\w+)$/.exec(path ?? '')?.[1] ?? '');
}

function stepMarkdown(step: ProofStep): string {
  const { kind, caption, path, text } = step;
  const code = text.replace(/\r?\n$/, '');
  const block = codeBlock(code, { file: languageOf(path), patch: 'diff', command: 'sh', output: '' }[kind]);
  if (kind === 'output') return folded('The end of its output', block);
  const lines = code.split('\n').length;
  return joinBlocks(
    `${markdownLine(caption)}:`,
    lines > MOST_UNFOLDED_LINES ? folded(`${lines} lines`, block) : block,
    isAltered(step) && `_${ALTERED}_`,
  );
}
