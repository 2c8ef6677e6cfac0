import { randomUUID } from 'node:crypto';
import { type Redactor, UserError, clip, createRedactor, messageOf } from '../../system/index.js';
import type { Journal } from '../journal/journal.js';
import type { DriveProject } from '../project/project.js';
import type { Workflow } from '../schema/workflow.js';
import { describeClaim } from './claims.js';
import { type Memory, idOf, nameOf, oneLine } from './format.js';
import { takeClaims } from './hold-claims.js';
import { plannerText } from './planner-text.js';
import { MemoryStore, impatient } from './store.js';

const KEY_CHARACTERS = 200;
const TASK_CHARACTERS = 300;

/** What a step may do with the memory. */
export interface RunMemory {
  /** What `{{run.memory}}` stands for. */
  text: string;
  /** Null once the task is this run's. Otherwise it says which run has it. */
  claim(key: string): Promise<string | null>;
}

/** Unless the workflow asks for the memory, nothing is read or journalled, and so nothing is ever stored. */
export async function openRunMemory(
  project: DriveProject,
  id: string,
  journal: Journal,
  { memory: use, vars }: Workflow,
): Promise<RunMemory> {
  const redactor = createRedactor({ ...vars, ...project.env });
  const shown = async (words: string, most: number): Promise<string> => clip(oneLine(await redactor.text(words)), most);
  if (use && !journal.state.memory) {
    const task = (await shown(vars.task ?? '', TASK_CHARACTERS)) || null;
    await journal.append({ type: 'memory-opened', uuid: randomUUID(), agentSteps: use.agentSteps, task });
  }
  return {
    text: use?.isRead ? plannerText(await readAll(project, redactor), nameOf(id, journal.state), Date.now()) : '',
    async claim(key) {
      const task = { id: idOf('claim', key), key: await shown(key, KEY_CHARACTERS) };
      const rival = await takeClaims(project, { id, state: journal.state }, [task]);
      await journal.append(rival ? { type: 'claim-refused' } : { type: 'claimed', task });
      return rival && describeClaim(rival);
    },
  };
}

/** A planner can do without the memory, so one that cannot be read costs only a warning. */
async function readAll(project: DriveProject, redactor: Redactor): Promise<Memory[]> {
  const read = async (open: () => Promise<MemoryStore | null>): Promise<Memory[]> => {
    try {
      const store = await open();
      return store ? [await store.read()] : [];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      project.onWarning(`The run goes on without a part of the memory: ${await redactor.text(messageOf(error))}`);
      return [];
    }
  };
  const both = [read(() => MemoryStore.remote(impatient(project))), read(async () => MemoryStore.local(project))];
  return (await Promise.all(both)).flat();
}
