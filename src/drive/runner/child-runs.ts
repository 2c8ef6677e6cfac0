import type { RunProgress, RunReport } from '../../report/index.js';
import { Interrupted, UserError, clip, digestOf, messageOf, withInterrupt } from '../../system/index.js';
import { refreshRun } from '../handover/find-run.js';
import type { ChildRun } from '../journal/child-run.js';
import { readJournal } from '../journal/journal.js';
import { hasEnded } from '../journal/question.js';
import type { ChildRequest, ChildRunner, ParentRun } from '../project/child-runner.js';
import type { DriveProject } from '../project/project.js';
import { whenFree } from '../project/run-lock.js';
import { cancelRun } from './cancel-run.js';
import { RunStopped } from './outside-faults.js';
import { resumeRun } from './resume-run.js';
import { retryRun } from './retry-run.js';
import { startRun } from './start-run.js';

/** The project, able to run `run` steps. */
export function withChildRuns(plain: DriveProject): DriveProject {
  const children: ChildRunner = {
    run: (parent, request) => runChild(project, parent, request),
    cancelAll: (parent) => cancelChildren(project, parent),
  };
  const project = { ...plain, children };
  return project;
}

/** It fits in the 64 characters of an id, however long the parent's is. */
function childId(parent: string, identity: string): string {
  return `${parent.slice(0, 53)}-${digestOf([parent, identity]).slice(0, 10)}`;
}

async function runChild(project: DriveProject, parent: ParentRun, request: ChildRequest): Promise<ChildRun> {
  const { journal } = parent;
  const { title, signal } = request;
  const run = childId(parent.id, request.identity);
  const known = journal.state.children.find((each) => each.run === run);
  if (known?.status === 'completed') return known;

  const retries = journal.state.retries.count;
  const begun: ChildRun = { run, title, status: 'running', reason: null, ref: null, branch: null, url: null, retries };
  await journal.append({ type: 'child-run', child: begun });
  const onProgress = (event: RunProgress): void =>
    project.onProgress('step' in event ? { ...event, step: `${clip(title, 50)} › ${event.step}` } : event);
  const onWait = (): void => onProgress({ kind: 'notice', text: `Waiting for the process that is working on ${run}.` });
  const report = await withInterrupt(signal, (own) =>
    whenFree(() => advance({ ...project, onProgress, signal: own }, parent, request, { run, known }), onWait, own),
  ).catch((error: unknown) => {
    signal.throwIfAborted();
    // Its message says to resume the child, and it is the parent that has to go on.
    if (!(error instanceof RunStopped)) throw error;
    throw new UserError(`${title}: ${error.report.reason ?? error.message}`, { cause: error.cause });
  });
  const child = withOutcome(begun, report);
  await journal.append({ type: 'child-run', child });
  if (report.status !== 'interrupted') return child;
  signal.throwIfAborted();
  throw new Interrupted();
}

/** Goes by where the child stands, so that a parent which was killed at any moment does the same again. */
async function advance(
  project: DriveProject,
  parent: ParentRun,
  { workflow, vars, answer, since }: ChildRequest,
  { run, known }: { run: string; known: ChildRun | undefined },
): Promise<RunReport> {
  const { state } = parent.journal;
  if (!(await isThere(project, run, known))) {
    const { choices } = parent.inputs;
    const inputs = { ...parent.inputs, choices: { ...choices, workflow, vars: { ...choices.vars, ...vars } } };
    return startRun(project, inputs, { id: run, parent: { id: parent.id, base: state.base, branch: state.branch } });
  }
  const before = await project.runs.report(run);
  // What a person has cancelled is taken up again only by a person's retry.
  const mayRetry = !before.cancelledBy || state.retries.count > (known?.retries ?? 0);
  if (before.status === 'failed' && mayRetry && !(await hasFailedSince(project, run, since)))
    return retryRun(project, run);
  const question = before.question?.number;
  const isAnswered = answer !== undefined && question !== undefined && answer.question.includes(asks(run, question));
  return resumeRun(project, run, isAnswered ? { text: answer.answer, question } : undefined);
}

/** Such a failure is this attempt's outcome, which a kill kept the parent from journalling. */
async function hasFailedSince({ runs }: DriveProject, run: string, since: number): Promise<boolean> {
  const { state } = await readJournal(runs.dirOf(run));
  return state?.status === 'failed' && state.at > since;
}

/** A child that was started on another machine is fetched, if the remote has it. */
async function isThere(project: DriveProject, run: string, known: ChildRun | undefined): Promise<boolean> {
  const { runs } = project;
  if (known && (await runs.startOf(run)) === null) {
    await runs.makeFolder(run);
    await refreshRun(project, run);
  }
  return (await runs.startOf(run)) !== null;
}

/** Opens a child's question, so that an answer is passed on only to the question that it was given for. */
function asks(run: string, question: number): string {
  return `The run ${run} asks its question ${question}:`;
}

function withOutcome(child: ChildRun, { run, status, reason, question, delivery }: RunReport): ChildRun {
  const { ref = null, branch = null, url = null } = delivery ?? {};
  const said = question ? `${asks(run, question.number)} ${question.text}` : reason;
  return { ...child, status, reason: said, ref, branch, url };
}

async function cancelChildren(project: DriveProject, { id, journal }: Omit<ParentRun, 'inputs'>): Promise<void> {
  for (const child of journal.state.children.filter((each) => !hasEnded(each))) {
    try {
      let ended: ChildRun = { ...child, status: 'failed', reason: 'Its parent ended before it started.' };
      if (await isThere(project, child.run, child)) {
        const report = await project.runs.report(child.run);
        const why = `its parent, ${id}, has ended.`;
        ended = withOutcome(child, hasEnded(report) ? report : await cancelRun(project, child.run, why));
      }
      await journal.append({ type: 'child-run', child: ended });
    } catch (error) {
      project.onWarning(`The child run ${child.run} was not cancelled: ${messageOf(error)}`);
    }
  }
}
