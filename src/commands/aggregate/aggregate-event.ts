import { warning } from '@actions/core';
import { findClone } from '../../git/find-clone.js';
import { connect } from '../../github/connect.js';
import { catchUp } from '../../github/memory/catch-up.js';
import { PullMemory } from '../../github/memory/pull-memory.js';
import { readMemory } from '../../github/memory/read-memory.js';
import { type Destination, Publisher } from '../../github/publisher.js';
import { plainText } from '../../report/sanitise.js';
import { aggregateReports } from '../../review/aggregate/aggregate-reports.js';
import type { Report } from '../../review/report.js';
import { UserError, messageOf } from '../../system/errors.js';
import { createRedactor } from '../../system/redact.js';
import { chooseSubject } from '../action/choose-subject.js';
import { readEvent } from '../action/read-event.js';
import { type Inputs, requireToken } from '../action/read-inputs.js';
import { type Job, targetOf } from '../action/review-event.js';
import { conclude, showReport } from '../action/show-outcome.js';
import { readExpected } from './read-expected.js';
import { readReports } from './read-reports.js';

const onWarning = (text: string): void => warning(plainText(text));

/** The mode `aggregate`. The lenses' own jobs have posted their transcripts. */
export async function aggregateEvent(job: Job, inputs: Inputs): Promise<void> {
  const { env, signal } = job;
  const event = await readEvent(env);
  const subject = chooseSubject(event, inputs.pr, env);
  const github = await connect({ repo: event.repo, token: requireToken(env), env, signal });
  const target = await targetOf(subject, github);
  const queuedPr = subject.kind === 'group' ? subject.queuedPr : undefined;
  const to: Destination = { github, target, context: 'review-swarm', runUrl: event.runUrl, queuedPr, onWarning };
  const publisher = new Publisher(to);
  try {
    const report = await joinResults(job, inputs.reports, to);
    await showReport(report, github.url, target, job);
    await publisher.publishVerdict(report);
    conclude(report.verdict, report.line);
  } catch (error) {
    // No earlier pass may be left standing, even after a cancel.
    await publisher.abandonVerdict(await createRedactor(env).text(messageOf(error)));
    throw error;
  } finally {
    for (const permission of publisher.denied) {
      onWarning(
        `The token lacks \`${permission}\`, so what needs that was not posted. Grant it under \`permissions:\`.`,
      );
    }
  }
}

async function joinResults({ cwd, env, signal }: Job, dirs: readonly string[], to: Destination): Promise<Report> {
  if (dirs.length === 0) {
    throw new UserError(
      "The input `reports` is empty. Set it to the folder that the lenses' artifacts were downloaded to.",
    );
  }
  const workspace = env.GITHUB_WORKSPACE || cwd;
  const clone = await findClone(workspace, env, signal);
  const expected = await readExpected({ clone, target: to.target, env, signal });
  const report = aggregateReports(await readReports(dirs, workspace, null), expected);

  // This job can be run again long after its artifacts were made, and must not undo a later blocker or dismissal.
  const { earlier, dismissals } = await readMemory(to);
  const redactor = createRedactor(env);
  const masked = dismissals.map(async (each) => ({ ...each, reason: await redactor.text(each.reason) }));
  return catchUp(report, new PullMemory(), { earlier, dismissals: await Promise.all(masked) }, expected.waivers);
}
