import { about, list, text } from '../../../config/parsing.js';
import { changeLabels, readIssue } from '../../../github/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { BREADTH } from '../action.js';
import { type Action, type LimitsOf, defineAction } from '../define-action.js';
import { matchesWildcard, notListed } from '../limits.js';
import { jsonOutcome } from '../outside.js';
import { listParameter, optional } from '../parameters.js';
import { issueParameter } from './fields.js';
import { inspectGitHub, withGitHub } from './with-github.js';

const NOTHING_TO_DO = 'This changes no label. Give "add" or "remove".';
// A label is a part of an address, where dots alone would lead to the issue itself.
const label = text('a label', (name) => (/^\.+$/.test(name) ? 'A label cannot be only dots.' : null));

const limitFields = {
  allowed_labels: about('The labels that may be added or removed. They may hold `*`', list(label)),
};

export const issueLabel: Action = defineAction({
  type: 'github.issue.label',
  description: 'Adds labels to an issue and removes others. Gives the labels that it then has.',
  traits: { breadth: BREADTH.writes, outside: { forModels: false, permissions: () => ({ issues: 'write' }) } },
  parameters: {
    issue: issueParameter,
    add: optional(listParameter('The labels to add', label)),
    remove: optional(listParameter('The labels to remove', label)),
  },
  limits: limitFields,
  refusals: { add: refuseLabels, remove: refuseLabels },
  async inspect(values, limits, context) {
    if (values.add === null && values.remove === null) return [{ param: ['add'], message: NOTHING_TO_DO }];
    return inspectGitHub(values, limits, context);
  },
  async run({ issue, add, remove }, _, context) {
    if (add === null && remove === null) throw new StepFailure(NOTHING_TO_DO);
    return withGitHub(context, {}, async (github) => {
      await changeLabels(github, issue, { add: add ?? [], remove: remove ?? [] });
      return jsonOutcome({ number: issue, labels: (await readIssue(github, issue)).labels });
    });
  },
});

/** GitHub does not tell labels apart by case. */
function refuseLabels(labels: string[] | null, { allowed_labels }: LimitsOf<typeof limitFields>): string | null {
  const refused = labels?.find(
    (name) => !allowed_labels.some((pattern) => matchesWildcard(pattern.toLowerCase(), name.toLowerCase())),
  );
  return refused === undefined ? null : notListed(refused, 'allowed_labels', allowed_labels);
}
