import * as z from 'zod/mini';
import { text } from '../../../config/parsing.js';
import { StepFailure } from '../../../sandbox/index.js';
import { withCommas } from '../../../system/index.js';
import { runAction } from '../../actions/run-action.js';
import { type Keys, optional, readerOf } from '../../schema/keys.js';
import type { CommonStep } from '../../schema/workflow.js';
import { fillText } from '../../templates/fill-templates.js';
import { claimTask } from '../claim.js';
import { type StepAttempt, type StepType, actionContext, withoutPreparations } from '../step-type.js';
import { describeTask, issueText } from './describe-task.js';

interface TaskStep extends CommonStep {
  text: string;
  issue: string;
}

/** The journal keeps only the end of a longer output, which would lose the words that mark it as data. */
const MOST_CHARACTERS = 90_000;

const KEYS = {
  text: optional('The task, in words', text('a task'), "the issue's title and body"),
  issue: optional(
    "The number of its issue, on which the run's questions are then asked. The policy must list `github.issue.read`",
    text("an issue's number"),
  ),
} satisfies Keys;

const issueSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string(),
  isCut: z.boolean(),
  state: z.string(),
  isPullRequest: z.boolean(),
  comments: z.array(z.object({ author: z.string(), body: z.string(), canWrite: z.boolean() })),
});

/** The issue is read once, so nothing that is written there later reaches an agent. */
export const taskStep: StepType<TaskStep> = {
  description: 'Takes a [task or an issue](team.md#the-task), and claims it. Its output is the task, marked as data',
  keys: KEYS,

  read(at, common, { uses }) {
    const read = readerOf(at, KEYS);
    if (!at.get('text').present && !at.get('issue').present) at.report('This names no task. Add "text" or "issue".');
    uses.texts.push(at.get('text'), at.get('issue'));
    return { ...withoutPreparations(at, common), text: read('text') ?? '', issue: read('issue') ?? '' };
  },

  traits: () => ({ changes: 'none', claims: true, json: { type: 'object' } }),

  async perform(attempt) {
    const { context, step, values } = attempt;
    const [given, number] = [fillText(step.text, values).trim(), fillText(step.issue, values).trim()];
    if (given === '' && number === '')
      throw new StepFailure(
        "There is no task. Give its words or its issue, as in --var task='TEXT' or --var issue=12.",
      );
    const issue = number === '' ? null : await readOpenIssue(attempt, number);
    if (issue?.isCut && given === '')
      throw new StepFailure(
        `Issue #${issue.number} is too long to be read whole. Shorten it, or give the task as text.`,
      );
    const output = describeTask(given || (issue ? issueText(issue) : ''), issue);
    if (output.length > MOST_CHARACTERS) {
      throw new StepFailure(
        `The task has ${withCommas(output.length)} characters, and the limit is ${withCommas(MOST_CHARACTERS)}. Shorten it.`,
      );
    }
    const claimed = await claimTask(attempt, issue ? `issue-${issue.number}` : given);
    if (claimed.stop) return claimed;
    return { ...claimed, output, taskIssue: context.mayPush ? issue?.number : undefined };
  },
};

async function readOpenIssue(attempt: StepAttempt, number: string): Promise<z.output<typeof issueSchema>> {
  const { output } = await runAction({ type: 'github.issue.read', params: { issue: number } }, actionContext(attempt));
  const issue = issueSchema.parse(JSON.parse(output));
  if (issue.isPullRequest) throw new StepFailure(`#${issue.number} is a pull request. Give the number of an issue.`);
  if (issue.state !== 'open') throw new StepFailure(`Issue #${issue.number} is closed. To have it done, reopen it.`);
  return issue;
}
