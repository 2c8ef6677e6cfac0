import pLimit from 'p-limit';
import { type RunProgress, duration } from '../../report/index.js';
import { OutsideFault, createRedactor, messageOf } from '../../system/index.js';
import { type DriveProject, type ProjectOptions, openProject } from '../project/project.js';
import { withChildRuns } from '../runner/child-runs.js';
import type { AllowedWorkflow } from './allowed-workflows.js';
import { Queue } from './queue.js';
import { runTask } from './run-task.js';
import type { Task, TaskStore } from './task-store.js';

/** The rests between the tries of a run that a fault stops. After the last it waits for a person, or a restart. */
const RESTS_MS = [1, 2, 5, 15, 30].map((minutes) => minutes * 60_000);

interface WorkerSettings {
  options: ProjectOptions;
  branch: string;
  allowed: readonly AllowedWorkflow[];
  concurrency: number;
  onRunProgress: (run: string, event: RunProgress) => void;
}

/** Takes the stored tasks through the queue. */
export class TaskWorker {
  readonly queue: Queue;
  readonly #inTurn = pLimit(1);

  constructor(
    readonly project: DriveProject,
    readonly store: TaskStore,
    readonly settings: WorkerSettings,
  ) {
    this.queue = new Queue(settings.concurrency, (id, { tries, signal }) =>
      this.#work(id, signal).then(
        () => null,
        (error: unknown) => (signal.aborted ? null : this.#afterFault(id, tries, error)),
      ),
    );
  }

  /** Queues what an earlier server left: first the runs that had started, and then the rest in their order. */
  async takeUpUnfinished(): Promise<number> {
    const { runs, onWarning } = this.project;
    const left: { task: Task; hasRun: boolean }[] = [];
    for (const id of await this.store.ids()) {
      try {
        const task = await this.store.find(id);
        const report = (await runs.startOf(id)) === null ? null : await runs.report(id);
        if (task && (!task.isSettled || report?.status === 'interrupted')) left.push({ task, hasRun: report !== null });
      } catch (error) {
        onWarning(`The task ${id} is left as it is: ${messageOf(error)}`);
      }
    }
    left.sort((a, b) => Number(b.hasRun) - Number(a.hasRun) || a.task.queuedAt - b.task.queuedAt);
    for (const { task } of left) this.queue.add(task.id);
    return left.length;
  }

  async queueAgain(id: string): Promise<void> {
    await this.#change(id, { isSettled: false, queuedAt: Date.now() }).finally(() => this.queue.add(id));
  }

  /** The project as it is now, with its progress under the run's name. */
  async openFor(id: string, signal = this.project.signal): Promise<DriveProject> {
    const { options, onRunProgress } = this.settings;
    return withChildRuns(await openProject({ ...options, signal, onProgress: (event) => onRunProgress(id, event) }));
  }

  async #work(id: string, signal: AbortSignal): Promise<void> {
    const task = await this.store.find(id);
    if (task === null) return;
    const { status, reason, delivery } = await runTask(await this.openFor(id, signal), task, this.settings);
    this.#say(id, [`Status: ${status}.`, reason, delivery?.url].filter(Boolean).join(' '));
    if (!signal.aborted) await this.#change(id, { isSettled: true });
  }

  /** Resolves to the rest before the next try, or to null if there is none. */
  async #afterFault(id: string, tries: number, error: unknown): Promise<number | null> {
    const reason = await createRedactor(this.project.env).text(messageOf(error));
    try {
      const hasRun = (await this.project.runs.startOf(id)) !== null;
      const restMs = hasRun || error instanceof OutsideFault ? (RESTS_MS[tries - 1] ?? null) : null;
      this.#say(id, restMs === null ? reason : `${reason}\nThe server tries again in ${duration(restMs)}.`);
      if (restMs === null && !hasRun)
        await this.#change(id, { isSettled: true, failure: { reason, cancelledBy: null } });
      return restMs;
    } catch (second) {
      this.project.onWarning(`The task ${id} waits for a restart: ${messageOf(second)}`);
      return null;
    }
  }

  #change(id: string, changes: Partial<Task>): Promise<void> {
    return this.#inTurn(async () => {
      const task = await this.store.find(id);
      if (task) await this.store.save({ ...task, ...changes });
    });
  }

  #say(id: string, text: string): void {
    this.settings.onRunProgress(id, { kind: 'notice', text });
  }
}
