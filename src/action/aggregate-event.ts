import { warning } from '@actions/core';
import { findClone } from '../git/index.js';
import { connect } from '../github/index.js';
import { type Destination, Publisher, PullMemory, catchUp, readMaskedMemory } from '../publish/index.js';
import { plainText } from '../report/index.js';
import { type Report, aggregateReports, readExpected, readReports } from '../review/index.js';
import { UserError, createRedactor, messageOf } from '../system/index.js';
import { targetOf } from './choose-request.js';
import { chooseSubject } from './choose-subject.js';
import { type ActionJob, readEvent } from './read-event.js';
import { type Inputs, requireToken } from './read-inputs.js';
import { conclude, showReport } from './show-outcome.js';

const onWarning = (text: string): void => warning(plainText(text));

/** The mode `aggregate`. The lenses' own jobs have posted their transcripts. */
export async function aggregateEvent(job: ActionJob, inputs: Inputs): Promise<void> {
  const { env, signal } = job;
  const event = await readEvent(env);
  const subject = chooseSubject(event, inputs.pr, env);
  const github = await connect({ repo: event.repo, token: requireToken(env), env, signal });
  const target = await targetOf(subject, github);
  const queuedPr = subject.kind === 'group' ? subject.queuedPr : undefined;
  const to: Destination = { github, target, context: 'review-swarm', runUrl: event.runUrl, queuedPr, onWarning };
  const publisher = new Publisher(to);
  try {
    const report = await joinResults(job, inputs.reports, to, publisher);
    await showReport(report, github.url, target, job);
    await publisher.publishVerdict(report);
    conclude(report);
  } catch (error) {
    // No earlier pass may be left standing, even after a cancel.
    await publisher.abandonVerdict(await createRedactor(env).text(messageOf(error)), signal.aborted);
    throw error;
  } finally {
    for (const permission of publisher.denied) {
      onWarning(
        `The token lacks \`${permission}\`, so what needs that was not posted. Grant it under \`permissions:\`.`,
      );
    }
  }
}

async function joinResults(
  { cwd, env, signal }: ActionJob,
  dirs: readonly string[],
  to: Destination,
  publisher: Publisher,
): Promise<Report> {
  const workspace = env.GITHUB_WORKSPACE || cwd;
  const clone = await findClone(workspace, env, signal);
  const expected = await readExpected({ clone, target: to.target, env, signal });
  publisher.follow(expected);
  if (dirs.length === 0) {
    throw new UserError(
      "The input `reports` is empty. Set it to the folder that the lenses' artifacts were downloaded to.",
    );
  }
  const report = aggregateReports(await readReports(dirs, workspace, null), expected);

  // This job can be run again long after its artifacts were made, and must not undo a later blocker or dismissal.
  return catchUp(
    report,
    new PullMemory(),
    await readMaskedMemory(to, createRedactor(env), expected.dismiss),
    expected.waivers,
  );
}
