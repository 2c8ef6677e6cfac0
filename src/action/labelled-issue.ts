import * as z from 'zod/mini';
import { issueText } from '../drive/index.js';
import { type GitHub, canWrite, readIssue } from '../github/index.js';
import { UserError } from '../system/index.js';
import { type WorkflowEvent, parsePayload } from './read-event.js';
import type { NoRequest } from './request.js';

const anyEvent = z.object({ action: z.string() });
const labelEvent = z.object({
  label: z.object({ name: z.string() }),
  sender: z.object({ login: z.string(), type: z.string() }),
  issue: z.object({ number: z.int(), title: z.string(), body: z.nullish(z.string()) }),
});

/**
 * The variables of the run that an `issues` event asks for. The task is the event's own copy of the issue: that is the
 * text that was labelled, and its author may have edited it since.
 */
export async function varsOfLabelledIssue(
  github: GitHub,
  event: WorkflowEvent,
  wanted: string,
): Promise<{ issue: string; task: string } | NoRequest> {
  const { action } = parsePayload(anyEvent, event);
  if (action !== 'labeled') return { skip: `Only a new label starts a run, and this issue was ${action}.` };
  const { label, sender, issue } = parsePayload(labelEvent, event);
  const isWanted = (name: string): boolean => name.toLowerCase() === wanted.toLowerCase();
  if (!isWanted(label.name)) return { skip: `The label that starts a run is "${wanted}", and not "${label.name}".` };

  // Triage access is enough to label, an issue form labels for its author, and a bot may label for anyone.
  if (sender.type === 'Bot' || !(await canWrite(github, sender.login))) {
    throw new UserError(
      `No run was started: ${sender.login} added the label "${wanted}", and is not a person with write access to this ` +
        `repository. Someone who is can read issue #${issue.number}, remove the label and add it again.`,
    );
  }
  const now = await readIssue(github, issue.number);
  if (now.state !== 'open') return { skip: `Issue #${issue.number} is closed.` };
  if (!now.labels.some(isWanted)) return { skip: `Issue #${issue.number} no longer has the label "${wanted}".` };
  return { issue: String(issue.number), task: issueText({ title: issue.title, body: issue.body ?? '' }) };
}
