import * as z from 'zod/mini';
import { UserError } from '../../system/errors.js';
import type { WorkflowEvent } from './read-event.js';
import type { Inputs } from './read-inputs.js';

/** A new run, whose `task` may be empty; or an earlier one to go on with. */
export type Tick = { task: string } | { run: string; answer: string | undefined };

/** Only someone with write access causes these, and they run the workflow of a branch of the repository. */
const EVENTS = ['workflow_dispatch', 'schedule'];
const dispatchEvent = z.object({ inputs: z.record(z.string(), z.unknown()) });

/** The Action's inputs, and where one is empty, the dispatch's input of that name. */
export function chooseTick(event: WorkflowEvent, inputs: Pick<Inputs, 'task' | 'run' | 'answer'>): Tick {
  if (!EVENTS.includes(event.name)) {
    throw new UserError(`\`mode: drive\` does not run on the event "${event.name}". Run it on ${EVENTS.join(' or ')}.`);
  }
  const given = (name: keyof typeof inputs): string => {
    const dispatched = dispatchEvent.safeParse(event.payload).data?.inputs[name];
    return inputs[name] || (typeof dispatched === 'string' ? dispatched.trim() : '');
  };
  const [task, run, answer] = [given('task'), given('run'), given('answer')];
  if (answer && !run)
    throw new UserError('`answer` needs `run`. Set it to the id in the issue that asks the question.');
  if (run && task) throw new UserError('`task` starts a new run, and `run` goes on with an old one. Set only one.');
  return run ? { run, answer: answer || undefined } : { task };
}
