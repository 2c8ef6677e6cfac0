import { mkdir, readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { UserError, codeOf, parseJson, writeAtomic } from '../../system/index.js';
import { RUN_ID } from '../project/run-id.js';

const taskSchema = z.object({
  version: z.literal(1),
  /** Also the id of its run. */
  id: z.string(),
  task: z.string(),
  /** The name under which the server allows it. */
  workflow: z.string(),
  /** When it last joined the queue, in milliseconds since 1970. */
  queuedAt: z.number(),
  /** False while the server has yet to take its run to a stop. */
  isSettled: z.boolean(),
  /** Set if it ended with no run. */
  failure: z.optional(z.object({ reason: z.string(), cancelledBy: z.nullable(z.string()) })),
});

export type Task = z.infer<typeof taskSchema>;

/** The tasks that the server has taken, a file for each. Where a run stands is in that run's journal. */
export class TaskStore {
  readonly dir: string;

  constructor(stateDir: string) {
    this.dir = join(stateDir, 'tasks');
  }

  async makeFolder(): Promise<void> {
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
  }

  save(task: Task): Promise<void> {
    return writeAtomic(join(this.dir, `${task.id}.json`), JSON.stringify(task));
  }

  /** `id` may be any text. */
  async find(id: string): Promise<Task | null> {
    if (!RUN_ID.test(id)) return null;
    const path = join(this.dir, `${id}.json`);
    const text = await readFile(path, 'utf8').catch((error: unknown) =>
      codeOf(error) === 'ENOENT' ? null : Promise.reject(error),
    );
    if (text === null) return null;
    const task = taskSchema.safeParse(parseJson(text)).data;
    if (!task) throw new UserError(`${path} is damaged, or from a later release. Delete it, or upgrade review-swarm.`);
    // Some file systems do not tell case apart.
    return task.id === id ? task : null;
  }

  async ids(): Promise<string[]> {
    return (await readdir(this.dir)).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
  }
}
