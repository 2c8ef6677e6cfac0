import { warning } from '@actions/core';
import type { HostedTarget } from '../../git/target.js';
import { type GitHub, connect } from '../../github/connect.js';
import { lookUpDiscussion } from '../../github/look-up-discussion.js';
import { readPull, targetOfPull } from '../../github/read-pull.js';
import { createProgressView } from '../../report/progress-view.js';
import { plainText } from '../../report/sanitise.js';
import type { Environment } from '../../system/environment.js';
import { NotPosted, postReview } from '../post-review.js';
import { type Subject, chooseSubject } from './choose-subject.js';
import { readEvent } from './read-event.js';
import { type Inputs, requireToken } from './read-inputs.js';
import { conclude, showReport } from './show-outcome.js';

export interface Job {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
}

/** The mode `review`. */
export async function reviewEvent({ cwd, env, signal }: Job, inputs: Inputs): Promise<void> {
  const event = await readEvent(env);
  const subject = chooseSubject(event, inputs.pr, env);
  const github = await connect({ repo: event.repo, token: requireToken(env), env, signal });
  const target = await targetOf(subject, github);
  const progress = createProgressView({ write: (text) => process.stdout.write(text) }, env);
  try {
    const report = await postReview(
      { github, target, context: 'review-swarm', runUrl: event.runUrl, onWarning: (text) => warning(plainText(text)) },
      {
        cwd: env.GITHUB_WORKSPACE || cwd,
        env,
        target,
        lenses: inputs.lenses,
        models: inputs.models,
        requireModel: true,
        lookUp: lookUpDiscussion(github),
        signal,
        onProgress: (step) => progress.update(step),
      },
    );
    await showReport(report, github.url, env);
    conclude(report.verdict, report.line);
  } catch (error) {
    if (error instanceof NotPosted) await showReport(error.report, github.url, env);
    throw error;
  } finally {
    progress.stop();
  }
}

/** The commit is the event's. The base and description are today's, because a re-run replays an old event. */
export async function targetOf(subject: Subject, github: GitHub): Promise<HostedTarget> {
  if (subject.kind === 'group') return subject.target;
  const { number, copy } = subject;
  const pull = await readPull(github, number).catch((error: unknown) => {
    // Posting starts by reading the pull request again. If that fails too, it knows where to say `error`.
    const fromEvent = targetOfPull(github, number, copy);
    if (fromEvent) return fromEvent;
    throw error;
  });
  return { ...pull, headSha: copy?.head.sha ?? pull.headSha };
}
