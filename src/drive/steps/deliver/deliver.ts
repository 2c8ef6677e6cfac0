import { treeId, workRef } from '../../../git/index.js';
import { type PullFacts, renderPull } from '../../../report/index.js';
import { UserError } from '../../../system/index.js';
import type { StepState } from '../../journal/state.js';
import { findOrigin } from '../../project/origin.js';
import type { StepTraits } from '../../schema/workflow.js';
import {
  type AttemptResult,
  type StepAttempt,
  type StepContext,
  type StepType,
  failed,
  succeeded,
  withoutPreparations,
} from '../step-type.js';
import { checkCanDeliver } from './check-can-deliver.js';
import { judgeResult } from './judge-result.js';
import { publish } from './publish.js';

const LABEL = 'delivery';

/** Only a refusal of the work fails it. Trouble with the remote is a `UserError`, which leaves the run resumable. */
export const deliverStep: StepType = {
  description: 'Checks the diff again, pushes a branch and opens a draft pull request',
  keys: {},
  read: (at, common) => withoutPreparations(at, common),

  traits: () => ({ changes: 'none', delivers: true }),

  preflight: checkCanDeliver,

  async perform(attempt) {
    const performed = await deliver(attempt);
    if (performed.failure === null) attempt.log(`${performed.output}\n`);
    return performed;
  },
};

async function deliver({ context, signal }: StepAttempt): Promise<AttemptResult> {
  const { repo, state, commits, mayPush } = context;
  const [before, tree] = await Promise.all([treeId(repo, state.base), treeId(repo, state.result)]);
  if (tree === before) return succeeded('Nothing to deliver: no file was changed.');
  const refusal = await judgeResult(context);
  if (refusal !== null) return { ...failed(refusal), final: true };

  // One commit, so that nothing which a later round took out again is published.
  const facts = await pullFacts(context, tree);
  const { message } = renderPull(facts);
  const commit = await commits.squash(tree, state.base, message, state.startedAt);
  await commits.keep(LABEL, commit);
  const ref = workRef(context.runId, LABEL);

  const origin = mayPush ? await findOrigin({ ...context, signal }) : null;
  if (origin === null) {
    const why = mayPush ? 'The repository has no remote' : 'The run has --no-deliver';
    return { ...succeeded(`${why}, so the work stays on ${ref}.`), delivery: { commit, ref, branch: null, url: null } };
  }
  const { branch, url, said } = await publish(context, origin, commit, facts).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    const cure = `The work is kept: \`review-swarm drive resume ${context.runId}\` delivers it, where a new run could do so twice.`;
    throw new UserError(`${error.message}\n${cure}`, { cause: error });
  });
  return { ...succeeded(said.join('\n')), delivery: { commit, ref, branch, url } };
}

/** What the journal has to say about the work. */
async function pullFacts({ runId, workflow, state, redactor }: StepContext, tree: string): Promise<PullFacts> {
  const { package: workPackage, steps, flags } = state;
  const judging = (what: StepTraits['judges']): StepState[] =>
    workflow.steps.flatMap((step) => (step.traits.judges === what && steps.get(step.name)) || []);
  return {
    run: runId,
    tree,
    title: workPackage?.title ?? workflow.name,
    objective: workPackage?.objective ?? `The work of the workflow ${workflow.name}.`,
    scope: workPackage?.scope ?? [],
    verifications: judging('tests').map(({ name, output }) => ({ step: name, output })),
    reviews: judging('review').flatMap(({ verdict, output }) =>
      verdict === null ? [] : { verdict, findings: output.replace(verdict, '').trim() },
    ),
    flags: await Promise.all(flags.map(async ({ step, text }) => ({ step, text: await redactor.text(text) }))),
    notices: [],
  };
}
