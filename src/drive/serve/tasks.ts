import pLimit from 'p-limit';
import type { RunReport } from '../../report/index.js';
import { UserError, clip, createRedactor, unknownName, withDeadline } from '../../system/index.js';
import { hasEnded } from '../journal/question.js';
import { checkRunId, newRunId } from '../project/run-id.js';
import { whenFree } from '../project/run-lock.js';
import { cancelRun } from '../runner/cancel-run.js';
import { AnswerRefused, type GivenAnswer, takeAnswer } from '../runner/resume-run.js';
import { Refusal } from './refusal.js';
import type { Task } from './task-store.js';
import type { TaskWorker } from './task-worker.js';

export const MAX_QUEUED = 100;
/** A run that has parked stays locked while it is announced. */
const MOST_WAIT_MS = 20_000;

/** What `GET /tasks/RUN` gives. Until the run has started, it has only the first fields. */
type TaskView = Pick<RunReport, 'version' | 'run' | 'reason' | 'question' | 'delivery' | 'cancelledBy' | 'steps'> & {
  status: RunReport['status'] | 'queued';
};

/** What callers can do with tasks. Whatever a method has accepted is on disk when it resolves. */
export class Tasks {
  readonly #inTurn = pLimit(1);

  constructor(private readonly worker: TaskWorker) {}

  /** Resolves to the run's id. The same request again gets the same id, and adds nothing. */
  add({ task, workflow: named, id = newRunId() }: { task: string; workflow?: string; id?: string }): Promise<string> {
    const { store, queue, project } = this.worker;
    const workflow = this.#allowedName(named);
    return this.#inTurn(async () => {
      const earlier = await store.find(id);
      if (earlier?.task === task && earlier.workflow === workflow) return id;
      if (earlier || (await this.#isTaken(id)))
        throw new Refusal(409, `There is a run ${id} already, for another task or workflow. Choose another id.`);
      if (queue.length >= MAX_QUEUED) {
        const cure = 'Send this one again later, or cancel another.';
        throw new Refusal(429, `${MAX_QUEUED} tasks are waiting already. ${cure}`, { 'retry-after': '60' });
      }
      await store.save({ version: 1, id, task, workflow, queuedAt: Date.now(), isSettled: false });
      project.onProgress({ kind: 'notice', text: `Took the task ${id}, for the workflow ${workflow}.` });
      queue.add(id);
      return id;
    });
  }

  async view(id: string): Promise<TaskView> {
    const { queue, project } = this.worker;
    // Read first: a run may stop, and leave the queue, while its journal is being read.
    const before = queue.placeOf(id);
    const { failure, isSettled } = await this.#find(id);
    const report = (await project.runs.startOf(id)) === null ? null : await project.runs.report(id);
    const place = queue.placeOf(id) ?? before;
    const status = place === 'active' ? 'running' : 'queued';
    if (report?.status === 'interrupted' && place !== null && place !== 'resting')
      return { ...report, status, reason: null };
    if (report) return report;
    if (isSettled && !failure)
      throw new Refusal(410, `The run ${id} has been deleted. Send the task under another id.`);
    const unstarted = { version: 1, run: id, status, question: null, delivery: null } as const;
    return {
      ...unstarted,
      status: failure ? 'failed' : status,
      reason: null,
      cancelledBy: null,
      ...failure,
      steps: [],
    };
  }

  /** The run goes on when its turn comes. */
  async answer(id: string, { text, question }: GivenAnswer, person: string): Promise<void> {
    const { status, question: open } = await this.view(id);
    if (!open)
      throw new Refusal(
        409,
        `The run is not waiting for an answer: its status is ${status}. GET /tasks/${id} shows where it stands.`,
      );
    if (question !== undefined && question !== open.number) {
      const cure = `GET /tasks/${id} shows that question.`;
      throw new Refusal(
        409,
        `The answer is for question ${question}, and the run is waiting on question ${open.number}. ${cure}`,
      );
    }
    const project = { ...(await this.worker.openFor(id)), person: await this.#masked(person) };
    const isBusy = (): Error => new Refusal(409, 'Another process is working on the run. Send the answer again soon.');
    // With its number, the answer cannot go to a question that is asked while this waits for the lock.
    const take = (): Promise<unknown> => takeAnswer(project, id, { text, question: open.number });
    await withDeadline(project.signal, MOST_WAIT_MS, isBusy, (signal) => whenFree(take, () => undefined, signal)).catch(
      (error: unknown) => Promise.reject(error instanceof AnswerRefused ? new Refusal(409, error.message) : error),
    );
    await this.worker.queueAgain(id);
  }

  async cancel(id: string, why: string | undefined, by: string): Promise<void> {
    const { queue, store, project } = this.worker;
    await this.view(id);
    const person = await this.#masked(by);
    const hasRun = async (): Promise<boolean> => (await project.runs.startOf(id)) !== null;
    if (!(await hasRun())) await queue.interrupt(id);
    // It may have started before the interrupt reached it.
    if (await hasRun()) return this.#cancelRun(id, why, person);
    const reason = await this.#masked(`The run was cancelled by ${person}${why === undefined ? '.' : `: ${why}`}`);
    const task = await this.#find(id);
    await store.save({ failure: { reason, cancelledBy: person }, ...task, isSettled: true });
  }

  async #cancelRun(id: string, why: string | undefined, person: string): Promise<void> {
    const { queue, project } = this.worker;
    await cancelRun({ ...(await this.worker.openFor(id)), person }, id, why).catch(async (error: unknown) => {
      if ((await project.runs.report(id)).status !== 'completed') throw error;
      throw new Refusal(409, `The run ${id} has completed, so it cannot be cancelled.`);
    });
    if (hasEnded(await project.runs.report(id))) queue.withdraw(id);
  }

  async #find(id: string): Promise<Task> {
    const task = await this.worker.store.find(id);
    if (task) return task;
    throw new Refusal(404, `There is no task ${JSON.stringify(clip(id, 80))}. Use the "run" that POST /tasks gave.`);
  }

  #allowedName(named: string | undefined): string {
    const { allowed } = this.worker.settings;
    const found = allowed.find(({ file, name }) => named === undefined || [file, name].includes(named.trim()));
    if (found) return found.name;
    const unknown = unknownName(
      'workflow',
      clip(named ?? '', 80),
      allowed.map(({ name }) => name),
    );
    throw new Refusal(400, `${unknown} Whoever starts the server can add one with --allow.`);
  }

  /** Whether a run that is no task has this id. It refuses an id that no run can have. */
  async #isTaken(id: string): Promise<boolean> {
    const { store, project } = this.worker;
    try {
      checkRunId(id, [...(await store.ids()), ...(await project.runs.folders())]);
    } catch (error) {
      throw error instanceof UserError ? new Refusal(400, error.message) : error;
    }
    return (await project.runs.startOf(id)) !== null;
  }

  #masked(text: string): Promise<string> {
    return createRedactor(this.worker.project.env).text(text);
  }
}
