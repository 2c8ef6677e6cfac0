import { KEYS } from '../support/model-server.js';
import { UPHELD, blocker, isChallenge, isQuestion, lensOf, modelServer } from '../support/review.js';
import { openPull } from './workflow-run.js';

export const TWICE = blocker({ title: 'Sends twice', path: 'pay.js', quote: 'sendTwice(order);' });
export const LEAK = blocker({ title: 'Logs the card', path: 'pay.js', quote: 'log(card);' });
export const pay = (...lines) => ({ 'pay.js': ['charge(card);', ...lines, 'refund(order);', ''].join('\n') });

const isReply = (body) => body.startsWith('<!-- swarm-reply: ');
const isOurs = ({ user }) => user.login === 'github-actions[bot]';

/** Pull request 7 with a key and a model, whose structure lens says what `says` was last given. */
export async function scriptedPull(files = pay(TWICE.quote), options = {}) {
  const opened = await openPull(files, options);
  const { github, repo } = opened;
  let script: any = { findings: [] };
  let rebuttal = UPHELD;
  let answers: any[] = [];
  const model = await modelServer(async (request) => {
    if (isQuestion(request)) return answers[request.turn] ?? answers.at(-1);
    if (isChallenge(request)) return rebuttal;
    const reply = lensOf(request) !== 'structure' ? {} : typeof script === 'function' ? await script() : script;
    return reply.delay ? reply : { text: JSON.stringify({ summary: 'Checked.', findings: [], ...reply }) };
  });
  const action = ({ inputs = {}, env = {}, ...rest }: any = {}) =>
    opened.action({
      inputs: { model: '', 'anthropic-api-key': KEYS.anthropic, ...inputs },
      env: { ANTHROPIC_BASE_URL: model.env.anthropic.ANTHROPIC_BASE_URL, ...env },
      ...rest,
    });
  const ours = () => github.comments.filter(isOurs).map(({ body }) => body);
  const deliver = (comment, { issue = { number: 7, pull_request: {} } as object, ...rest } = {} as any) =>
    action({ event: 'issue_comment', payload: { action: 'created', issue, comment }, ...rest });
  return {
    ...opened,
    model,
    action,
    ours,
    deliver,
    says: (next) => (script = next),
    /** What the challenger of a blocker replies. */
    rebuts: (reply) => (rebuttal = { text: JSON.stringify(reply) }),
    /** What the model replies to a question, turn by turn. */
    answers: (...replies) => (answers = replies),
    /** Our answers to commands, in the conversation and then in threads. */
    replies: () => [...github.comments, ...github.reviewComments].map(({ body }) => body).filter(isReply),
    idOf: ({ title }) => new RegExp(`${title} · .* · id \`(\\w+)\``).exec(ours().join('\n'))[1],
    /** The latest status of the current head. */
    state: () => github.statesOf(repo.git('rev-parse', 'refs/pull/7/head')).at(-1),
    async comment(login, body, rest?) {
      const comment = github.addComment(7, login, body);
      return { ...(await deliver(comment, rest)), comment };
    },
    /** Replies to the first inline comment, or to `root`. */
    async reply(login, body, { root = github.reviewComments[0], ...rest } = {} as any) {
      const comment = github.addReply(root, login, body);
      const payload = { action: 'created', pull_request: github.pullJson(7), comment };
      const run = () => action({ event: 'pull_request_review_comment', payload, ...rest });
      return { ...(await run()), comment, runAgain: run };
    },
    /** The event that follows the pull request's own run. */
    followUp({ run = {}, ...rest } = {} as any) {
      const { head, user } = github.pullJson(7);
      const ended = { head_sha: head.sha, head_branch: head.ref, head_repository: head.repo, actor: user };
      const workflow_run = { event: 'pull_request', pull_requests: [], ...ended, ...run };
      return action({ event: 'workflow_run', payload: { workflow_run, repository: github.repoJson() }, ...rest });
    },
  };
}
