// The scripted model of the recorder and the scenarios. The fixtures hold what it said, so only add to this file.
import { TOKENS } from '../../support/github-server.js';
import { startModelServer } from '../../support/model-server.js';

const finding = (title, quote, more = {}) => ({
  severity: 'blocker',
  title,
  body: 'The customer pays for it.',
  path: 'pay.js',
  quote,
  ...more,
});

export const KEPT = finding('Sends twice', 'sendTwice(order);', {
  suggestion: 'send(order);',
  evidence: [{ ref: 'head', path: 'docs/rfc-1.md', quote: 'An order is sent once.' }],
});
export const DISMISSED = finding('Logs the card', 'log(card);');
export const FIXED = finding('Skips the audit', 'skipAudit(order);');
export const REFUTED = finding('Refunds blindly', 'refund(order);');
export const UNFOUNDED = finding('Quotes what is not there', 'eraseEverything();');
export const NEW = finding('Retries for ever', 'retryForEver(order);');

const REBUTTAL = { premise: 'Nothing checks a refund', path: 'docs/rfc-1.md', quote: 'The bank checks each refund.' };

/**
 * Calls `use` with a model whose structure lens reads one file and then gives `model.says`. The sample config gives each
 * lens a model of its own name, so a request is told apart by that, and not by the words of a prompt.
 */
export async function withModel(use) {
  const reply = (json) => ({ text: JSON.stringify(json) });
  const model: any = await startModelServer(({ model: name, text, turn }) => {
    if (name === 'challenger') {
      const refuted = text.includes(REFUTED.title);
      return reply({ refuted, reason: 'I read the rules.', ...(refuted && REBUTTAL) });
    }
    if (name !== 'structure') return reply({ summary: 'Checked.', findings: [] });
    if (typeof model.says === 'function') return model.says();
    if (turn === 0) return { calls: [{ name: 'read', input: { path: 'pay.js' } }] };
    return reply({ summary: 'Checked.', findings: [], ...model.says });
  });
  return use(model).finally(model.close);
}

/** Moves a pull request to a branch's commit. */
export const push = (github, number, branch) => github.repo.git('update-ref', `refs/pull/${number}/head`, branch);

export const pullEvent = (github, number) => ({
  event: 'pull_request',
  payload: { action: 'synchronize', number, pull_request: github.pullJson(number) },
});

/** Has `alice`, who can push, comment on a pull request. */
export const commentEvent = (github, number, body) => ({
  event: 'issue_comment',
  payload: {
    action: 'created',
    issue: { number, pull_request: {} },
    comment: github.addComment(number, 'alice', body),
  },
});

/** The environment of `alice` at her own machine. */
export const asAlice = (github) => ({ ...github.env, GITHUB_REPOSITORY: github.name, GITHUB_TOKEN: TOKENS.user });

export const findingsOf = (report) => report.lenses.flatMap(({ findings }) => findings);
export const idsOf = (report) => findingsOf(report).map(({ id, rule, path }) => `${id} ${rule} ${path}`);

/** The id that the release gave to one of the findings above. */
export function recordedId(fixtures, { title }) {
  const { lenses } = fixtures.json('reviews/report.json');
  return lenses.flatMap(({ findings, fixed }) => [...findings, ...fixed]).find((each) => each.title === title).id;
}
