import * as z from 'zod/mini';
import { about, number } from '../../../config/parsing.js';
import { type Issue, type IssueText, canWrite, listIssueComments, readIssue } from '../../../github/index.js';
import { clip, createRedactor } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { jsonOutcome } from '../outside.js';
import { issueParameter } from './fields.js';
import { withoutMarker } from './issue-comment.js';
import { inspectGitHub, withGitHub } from './with-github.js';

/** All three count characters of JSON, in which some take several. */
const ROOM = { body: 30_000, comment: 8000, comments: 50_000 };

const upToHundred = number('a whole number from 0 to 100', (value) => Number.isInteger(value) && value <= 100);

export const issueRead: Action = defineAction({
  type: 'github.issue.read',
  description: "Gives an issue's title, body, labels and comments, and whether each author has write access.",
  traits: { breadth: BREADTH.edits, outside: { forModels: true, permissions: () => ({ issues: 'read' }) } },
  parameters: { issue: issueParameter },
  limits: { max_comments: about('How many of the latest comments are read, up to 100', z._default(upToHundred, 50)) },
  inspect: inspectGitHub,
  run: ({ issue: id }, { max_comments }, context) =>
    withGitHub(context, {}, async (github) => {
      const redactor = createRedactor(context.env);
      const issue = await readIssue(github, id);
      const all = await listIssueComments(github, id);
      const latest = all.slice(Math.max(0, all.length - max_comments));
      const writers = new Set<string>();
      for (const author of new Set([issue, ...latest].filter(({ isBot }) => !isBot).map((each) => each.author))) {
        if (await canWrite(github, author)) writers.add(author);
      }
      const show = async <Text extends Issue | IssueText>(text: Text, room: number) => {
        const whole = await redactor.text(withoutMarker(text.body).replaceAll('\r\n', '\n'));
        const body = fit(whole, room);
        return { ...text, canWrite: writers.has(text.author), body, isCut: body !== whole };
      };
      const comments = chooseComments(await Promise.all(latest.map((comment) => show(comment, ROOM.comment))));
      return jsonOutcome({
        ...(await show(issue, ROOM.body)),
        comments,
        commentsLeftOut: all.length - comments.length,
      });
    }),
});

function fit(text: string, room: number): string {
  const size = JSON.stringify(text).length;
  return size <= room ? text : fit(clip(text, Math.floor((text.length * room) / size) - 1), room);
}

/** Those that fit, oldest first. People with write access get room first, and then the newest comments do. */
function chooseComments<Comment extends { canWrite: boolean }>(comments: readonly Comment[]): Comment[] {
  const inTurn = comments.toReversed().toSorted((a, b) => Number(b.canWrite) - Number(a.canWrite));
  let room = ROOM.comments;
  const kept = new Set(inTurn.filter((comment) => (room -= JSON.stringify(comment).length) >= 0));
  return comments.filter((comment) => kept.has(comment));
}
