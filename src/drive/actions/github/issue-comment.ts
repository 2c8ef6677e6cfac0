import * as z from 'zod/mini';
import { about, text } from '../../../config/parsing.js';
import { type GitHub, commentOnce } from '../../../github/index.js';
import { markdownText } from '../../../report/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { createRedactor, digestOf, withCommas } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { overLimit } from '../limits.js';
import { jsonOutcome } from '../outside.js';
import { count, optional, textParameter, verbatim } from '../parameters.js';
import { issueParameter } from './fields.js';
import { inspectGitHub, withGitHub } from './with-github.js';

/** GitHub takes 65,536, with the marker. */
const MOST_CHARACTERS = 65_000;

export const issueComment: Action = defineAction({
  type: 'github.issue.comment',
  description: 'Comments on an issue, once. Gives the address of the comment.',
  traits: { breadth: BREADTH.writes, outside: { forModels: false, permissions: () => ({ issues: 'write' }) } },
  parameters: {
    issue: issueParameter,
    body: textParameter('The text. It can mention nobody, and holds no link', text('some text')),
    link: optional(textParameter('An address in this repository, to end the comment with', verbatim)),
  },
  limits: { max_characters: about('The length of `body`', z._default(count, 20_000)) },
  refusals: { body: ({ length }, limits) => overLimit(length, 'max_characters', limits.max_characters) },
  inspect: inspectGitHub,
  run: ({ issue, body, link }, _, context) =>
    withGitHub(context, {}, async (github, step) => {
      const shown = markdownText(await createRedactor(context.env).text(body));
      const whole = link?.trim() ? `${shown}\n\n${ownLink(link.trim(), github)}` : shown;
      if (whole.length > MOST_CHARACTERS) {
        throw new StepFailure(
          `The comment has ${withCommas(whole.length)} characters, which GitHub refuses. Shorten it.`,
        );
      }
      const marker = `<!-- review-swarm-comment: ${step.runId} ${digestOf([step.name, body, link]).slice(0, 16)} -->`;
      return jsonOutcome({ number: issue, url: await commentOnce(github, issue, { marker, text: whole }) });
    }),
});

export function withoutMarker(body: string): string {
  return body.replace(/^<!-- review-swarm-comment: [\w -]+ -->\r?\n/, '');
}

function ownLink(link: string, { url }: GitHub): string {
  const href = URL.canParse(link) ? new URL(link).href : '';
  if (href.toLowerCase().startsWith(`${url.toLowerCase()}/`)) return `<${href}>`;
  throw new StepFailure(`link: Only an address under ${url}/ is shown as a link. Put any other in the body.`);
}
