import { treeId } from '../../git/work/trees.js';
import { workRef } from '../../git/work/work-refs.js';
import { renderPull } from '../../report/drive/render-pull.js';
import { UserError } from '../../system/errors.js';
import { checkCanDeliver } from '../deliver/check-can-deliver.js';
import { findOrigin } from '../deliver/find-origin.js';
import { judgeResult } from '../deliver/judge-result.js';
import { publish } from '../deliver/publish.js';
import { pullFacts } from '../deliver/pull-facts.js';
import type { DeliverStep } from '../workflow/deliver-step.js';
import { type StepAttempt, type AttemptResult, type StepKind, failed, succeeded } from './step-kind.js';

const LABEL = 'delivery';

/** Only a refusal of the work fails it. Trouble with the remote is a `UserError`, which leaves the run resumable. */
export const kind: StepKind<DeliverStep> = {
  changesNothing: true,
  preflight: checkCanDeliver,

  async perform(attempt) {
    const performed = await deliver(attempt);
    if (performed.failure === null) attempt.log(`${performed.output}\n`);
    return performed;
  },
};

async function deliver({ run, signal }: StepAttempt<DeliverStep>): Promise<AttemptResult> {
  const { project, inputs } = run;
  const { state } = run.journal;
  const [before, tree] = await Promise.all([treeId(project.repo, state.base), treeId(project.repo, state.result)]);
  if (tree === before) return succeeded('Nothing to deliver: no file was changed.');
  const refusal = await judgeResult(run, state);
  if (refusal !== null) return { ...failed(refusal), final: true };

  // One commit, so that nothing which a later round took out again is published.
  const facts = await pullFacts(run, tree);
  const { message } = renderPull(facts);
  const commit = await run.sandboxes.squash(tree, state.base, message, state.startedAt);
  await run.sandboxes.keep(LABEL, commit);
  const ref = workRef(run.id, LABEL);

  const origin = inputs.deliver ? await findOrigin({ ...project, signal }) : null;
  if (origin === null) {
    const why = inputs.deliver ? 'The repository has no remote' : 'The run has --no-deliver';
    return { ...succeeded(`${why}, so the work stays on ${ref}.`), delivery: { commit, ref, branch: null, url: null } };
  }
  const { branch, url, said } = await publish(run, origin, commit, facts).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    const cure = `The work is kept: \`review-swarm drive resume ${run.id}\` delivers it, where a new run could do so twice.`;
    throw new UserError(`${error.message}\n${cure}`, { cause: error });
  });
  return { ...succeeded(said.join('\n')), delivery: { commit, ref, branch, url } };
}
