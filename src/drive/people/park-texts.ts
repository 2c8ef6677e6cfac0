import type { Marked } from '../../github/issues.js';
import { codeBlock, codeSpan, plainLine, plainText } from '../../report/sanitise.js';
import { clip } from '../../system/words.js';
import type { RunState } from '../run/state.js';

export interface Park {
  run: string;
  /** Counts from 1. */
  number: number;
  /** Null if it is the merge with the base branch that needs a person. */
  step: string | null;
  question: string;
  /** Whether other machines can go on with it. */
  shared: boolean;
}

export function parkOf(run: string, { pauses, steps }: RunState, shared: boolean): Park {
  const step = pauses.conflict === null ? [...steps.values()].find(({ status }) => status === 'parked') : undefined;
  return {
    run,
    number: pauses.parks,
    step: step?.name ?? null,
    question: pauses.conflict ?? step?.reason ?? '',
    shared,
  };
}

export const issueMarker = (run: string): string => `<!-- review-swarm-run: ${run} -->`;
export const parkMarker = ({ run, number }: Park): string => `<!-- review-swarm-park: ${run} ${number} -->`;
export const issueTitle = ({ run }: Park): string => `The drive run ${run} needs a person`;

/** An agent wrote the question, so it is shown as code, where it can mention and link nothing. */
export function parkMarkdown(park: Park): string {
  return [
    `${park.step === null ? 'The merge with the base branch' : `The step ${codeSpan(park.step)}`} needs a person:`,
    codeBlock(clip(park.question, 20_000)),
    park.shared
      ? `To answer, run the drive workflow with \`run\` set to \`${park.run}\` and your \`answer\`. Or, in any clone:`
      : 'To answer, on the machine that ran it:',
    codeBlock(`review-swarm drive answer ${park.run} 'YOUR ANSWER'`, 'sh'),
    'A comment here is not an answer.',
  ].join('\n\n');
}

export function slackText(park: Park, issueUrl: string | null): string {
  const escaped = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('`', "'");
  return [
    `${issueTitle(park)}${park.step === null ? '' : `, at the step \`${escaped(plainLine(park.step))}\``}:`,
    `\`\`\`${escaped(clip(plainText(park.question), 2500))}\`\`\``,
    `To answer: \`review-swarm drive answer ${park.run} 'YOUR ANSWER'\``,
    ...(issueUrl === null ? [] : [issueUrl]),
  ].join('\n');
}

export function endComment(run: string, { status, reason, delivery }: RunState): Marked {
  const parts = [`The run has ${status}.`, reason && codeBlock(clip(reason, 5000)), delivery?.url];
  return { marker: `<!-- review-swarm-end: ${run} -->`, text: parts.filter(Boolean).join('\n\n') };
}
