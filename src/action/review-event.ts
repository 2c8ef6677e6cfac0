import { info, notice, warning } from '@actions/core';
import { createProgressView } from '../cli/index.js';
import { connect, lookUpDiscussion } from '../github/index.js';
import { review } from '../library/index.js';
import { NotPosted, conversationOf } from '../publish/index.js';
import { plainText } from '../report/index.js';
import { UserError } from '../system/index.js';
import { checkMayProve } from './check-may-prove.js';
import { chooseRequest } from './choose-request.js';
import { isTrial } from './read-base-config.js';
import { type ActionJob, readEvent } from './read-event.js';
import { type Inputs, requireToken } from './read-inputs.js';
import { conclude, concludeWaiting, showReport } from './show-outcome.js';

const LEFT_TO_FOLLOW_UP =
  'This job has no secrets, as for any fork or Dependabot, so it reviewed nothing. The follow-up workflow takes over, ' +
  'and sets the status `review-swarm/advisory`.';

const onWarning = (text: string): void => warning(plainText(text));

/** The mode `review`. */
export async function reviewEvent(job: ActionJob, inputs: Inputs): Promise<void> {
  const { cwd, env, signal } = job;
  const event = await readEvent(env);
  const github = await connect({ repo: event.repo, token: requireToken(env), env, signal });
  const request = await chooseRequest(github, event, inputs, job);
  if ('skip' in request) return info(`Nothing is reviewed. ${request.skip}`);
  if (request.refusal) {
    // Outside a trial the job fails, because GitHub counts a job that passed as a check that passed.
    if (await isTrial(job, request.target)) return notice(LEFT_TO_FOLLOW_UP);
    throw new UserError(request.refusal);
  }
  if (inputs.prove) await checkMayProve(github, event, request, job);
  const { target, approval, queuedPr, models = inputs.models, reuse } = request;
  const progress = createProgressView({ write: (text) => process.stdout.write(text) }, env);
  try {
    const { runUrl } = event;
    const notices = unusedKeyNotices(inputs);
    notices.forEach(onWarning);
    const { fold, prove, lenses, pending: leavesPending } = inputs;
    // A job that only proves is meant to have a read-only token.
    const mayBeReadOnly = prove && lenses !== undefined;
    const approvable = approval !== 'given';
    const posting = { runUrl, fold, approval, approvable, leavesPending, queuedPr, notices, mayBeReadOnly, onWarning };
    const pr = target.pr ?? queuedPr;
    const report = await review({
      chosen: { target, lookUp: lookUpDiscussion(github), conversation: pr ? conversationOf(github, pr) : undefined },
      postTo: { github, target, context: 'review-swarm', ...posting },
      cwd: env.GITHUB_WORKSPACE || cwd,
      env,
      lenses,
      prove,
      imports: inputs.imports,
      models,
      effort: inputs.effort,
      reuse,
      requireModel: true,
      signal,
      onProgress: (step) => progress.update(step),
    });
    await showReport(report, github.url, target, job);
    if (approval === 'awaited' && report.verdict !== 'failed') concludeWaiting();
    else conclude(report);
  } catch (error) {
    if (error instanceof NotPosted) await showReport(error.report, github.url, target, job);
    throw error;
  } finally {
    progress.stop();
  }
}

/** The example workflows start with `model: none`. A team that then saves a key must not think that a model reviews. */
function unusedKeyNotices({ models, keyInputs: [name] }: Inputs): string[] {
  if (name === undefined || models.join() !== 'none') return [];
  return [
    `The input \`${name}\` holds a key, but this workflow says \`model: none\`, so no model read the change. Delete ` +
      'that line to use the key. To keep to the probes without this notice, delete the input.',
  ];
}
