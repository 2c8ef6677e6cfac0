// What every place that shows a question says about answering it.
import type { RunQuestion } from './run-report.js';

/** It names the question, so that a copy of it that is run late cannot answer the next one. */
export function answerCommand(run: string, question: RunQuestion | null | undefined, placeholder: string): string {
  return `review-swarm drive answer ${run} ${placeholder}${question ? ` --question ${question.number}` : ''}`;
}

export function cancelCommand(run: string): string {
  return `review-swarm drive cancel ${run}`;
}

/** In Markdown. */
export function dispatchAdvice(run: string, { number }: RunQuestion): string {
  return (
    `To answer, run the drive workflow with \`run\` set to \`${run}\`, \`question\` set to \`${number}\`, and your \`answer\`. ` +
    'To say no, and end the run, set `run` and tick `cancel`.'
  );
}

/** One sentence, or none for a question that does not expire. */
export function expiryNote({ expiresAt }: RunQuestion): string[] {
  return expiresAt === null
    ? []
    : [`With no answer by ${expiresAt.slice(0, 16).replace('T', ' ')} UTC, the run fails.`];
}
