import { treeId, workRef } from '../../../git/index.js';
import { type PullFacts, type WorkIdentity, renderPull } from '../../../report/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { UserError } from '../../../system/index.js';
import type { StepState } from '../../journal/state.js';
import { findOrigin } from '../../project/origin.js';
import type { CommonStep, StepTraits } from '../../schema/workflow.js';
import {
  type AttemptResult,
  type StepAttempt,
  type StepContext,
  type StepType,
  failed,
  succeeded,
  withoutPreparations,
} from '../step-type.js';
import { deliveryBranch, targetBranch } from './branches.js';
import { checkCanDeliver } from './check-can-deliver.js';
import { judgeResult } from './judge-result.js';
import { publish } from './publish.js';
import { identify } from './same-work.js';
import { WORDING_KEYS, type Wording, type WrittenWording, checkCloses, fillWording, readWording } from './wording.js';

const LABEL = 'delivery';

interface DeliverStep extends CommonStep {
  wording: WrittenWording;
}

/** Only a refusal of the work fails it. Trouble with the remote is a `UserError`, which leaves the run resumable. */
export const deliverStep: StepType<DeliverStep> = {
  description: 'Checks the diff again, pushes a branch and opens a draft pull request',
  keys: WORDING_KEYS,
  read: (at, common, { uses }) => ({ ...withoutPreparations(at, common), wording: readWording(at, uses) }),

  traits: () => ({ changes: 'none', delivers: true }),

  preflight(step, context, signal) {
    checkCloses(step.wording, context.workflow.vars);
    return checkCanDeliver(step, context, signal);
  },

  async perform(attempt) {
    const performed = await deliver(stoppable(attempt));
    if (performed.failure === null) attempt.log(`${performed.output}\n`);
    return performed;
  },
};

/** A wait for the remote ends with the attempt. Otherwise a run that is cancelled meanwhile would still push. */
function stoppable(attempt: StepAttempt<DeliverStep>): StepAttempt<DeliverStep> {
  const { context, signal } = attempt;
  const { patience } = context.repo;
  return {
    ...attempt,
    context: { ...context, repo: { ...context.repo, patience: patience && { ...patience, signal } } },
  };
}

async function deliver(attempt: StepAttempt<DeliverStep>): Promise<AttemptResult> {
  const { context, step, values } = attempt;
  const { repo, state } = context;
  const [before, tree] = await Promise.all([treeId(repo, state.base), treeId(repo, state.result)]);
  if (tree === before) return succeeded('Nothing to deliver: no file was changed.');
  const refusal = await judgeResult(context);
  if (refusal !== null) return { ...failed(refusal), final: true };

  const wording = await fillWording(step.wording, values, context.redactor);
  return commitAndPublish(attempt, await pullFacts(context, tree, wording), wording).catch((error: unknown) => {
    if (!(error instanceof UserError) || error instanceof StepFailure) throw error;
    const cure = `The work is kept: \`review-swarm drive resume ${context.runId}\` delivers it.`;
    throw new UserError(`${error.message}\n${cure}`, { cause: error });
  });
}

async function commitAndPublish(attempt: StepAttempt, facts: PullFacts, wording: Wording): Promise<AttemptResult> {
  const { context, signal } = attempt;
  const { state, commits, mayPush } = context;
  const ref = workRef(context.runId, LABEL);
  /** One commit, so that nothing which a later round took out again is published. */
  const squash = async (identity?: WorkIdentity): Promise<string> => {
    const { message } = renderPull({ ...facts, identity });
    const commit = await commits.squash(facts.tree, state.base, message, state.startedAt);
    await commits.keep(LABEL, commit);
    return commit;
  };

  const origin = mayPush ? await findOrigin({ ...context, signal }) : null;
  if (origin === null) {
    const why = mayPush ? 'The repository has no remote' : 'The run has --no-deliver';
    const delivery = { commit: await squash(), ref, branch: null, url: null };
    return { ...succeeded(`${why}, so the work stays on ${ref}.`), delivery };
  }
  const { github } = origin;
  const identity = await identify(context, wording, github ? await targetBranch(context, github) : state.branch);
  // With no pull request to say what work this is, the commit says it.
  const commit = await squash(github ? undefined : identity);
  const { branch, url, said } = await publish(attempt, origin, { commit, facts, identity });
  const kept = branch === deliveryBranch(context) ? [] : [`This run's work stays on ${ref}.`];
  return { ...succeeded([...said, ...kept].join('\n')), delivery: { commit, ref, branch, url } };
}

/** What the journal has to say about the work. */
async function pullFacts(
  { runId, workflow, state, redactor }: StepContext,
  tree: string,
  { title, body, closes }: Wording,
): Promise<PullFacts> {
  const { package: workPackage, steps, flags } = state;
  const judging = (what: StepTraits['judges']): StepState[] =>
    workflow.steps.flatMap((step) => (step.traits.judges === what && steps.get(step.name)) || []);
  const skipped = (what: StepTraits['judges']): { step: string; reason: string }[] =>
    judging(what).flatMap(({ name, bypassed, reason }) => (bypassed ? { step: name, reason: reason ?? '' } : []));
  return {
    run: runId,
    tree,
    closes,
    title: title ?? workPackage?.title ?? workflow.name,
    objective: body ?? workPackage?.objective ?? `The work of the workflow ${workflow.name}.`,
    scope: workPackage?.scope ?? [],
    verifications: judging('tests').flatMap(({ name, output, bypassed }) => (bypassed ? [] : { step: name, output })),
    skipped: { verifications: skipped('tests'), reviews: skipped('review') },
    reviews: judging('review').flatMap(({ verdict, output }) =>
      verdict === null ? [] : { verdict, findings: output.replace(verdict, '').trim() },
    ),
    flags: await Promise.all(flags.map(async ({ step, text }) => ({ step, text: await redactor.text(text) }))),
    notices: [],
  };
}
