import * as z from 'zod/mini';
import type { DriveOptions } from '../drive/index.js';
import { UserError, unknownName } from '../system/index.js';
import type { WorkflowEvent } from './read-event.js';
import { type Inputs, input } from './read-inputs.js';

/** A new run, whose `task` may be empty; one for a labelled issue; or an earlier run, and what to do with it. */
type Tick = { task: string } | { label: string } | Extract<DriveOptions, { run: string }>;

/** Only someone with write access causes these, and they run the workflow of a branch of the repository. */
const EVENTS = ['workflow_dispatch', 'schedule'];
const DEFAULT_LABEL = 'team';
const dispatchEvent = z.object({ inputs: z.record(z.string(), z.unknown()) });

/** The Action's inputs, and where one is empty, the dispatch's input of that name. */
export function chooseTick(event: WorkflowEvent, inputs: Pick<Inputs, 'task' | 'run' | 'answer'>): Tick {
  // Anyone may cause this event, so it gives no order to a run that exists.
  if (event.name === 'issues') return { label: input('label') || DEFAULT_LABEL };
  if (!EVENTS.includes(event.name)) {
    throw new UserError(
      `\`mode: drive\` does not run on the event "${event.name}". Run it on ${EVENTS.join(', ')} or issues.`,
    );
  }
  const dispatched = (name: string): string => {
    const value = dispatchEvent.safeParse(event.payload).data?.inputs[name];
    return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
  };
  const given = (name: keyof typeof inputs): string => inputs[name] || dispatched(name);
  const [task, run, answer] = [given('task'), given('run'), given('answer')];
  const order = (name: Parameters<typeof input>[0]): string | undefined => input(name) || dispatched(name) || undefined;
  const [cancel, retry] = [isTicked('cancel', order('cancel')), isTicked('retry', order('retry'))];

  const [orphan] = Object.entries({ answer, cancel, retry }).find(([, value]) => value && !run) ?? [];
  if (orphan) throw new UserError(`\`${orphan}\` needs \`run\`. Set it to the id in the run's issue or job summary.`);
  if (run && task) throw new UserError('`task` starts a new run, and `run` goes on with an old one. Set only one.');
  if (!run) return { task };
  const question = answer ? order('question') : undefined;
  return {
    run,
    answer: answer || undefined,
    question: question === undefined ? undefined : Number(question),
    cancel,
    // A workflow may have a `reason` of its own for every dispatch.
    reason: cancel ? order('reason') : undefined,
    retry,
    from: order('from'),
  };
}

function isTicked(name: string, value = 'false'): boolean {
  if (!/^(true|false)$/i.test(value)) throw new UserError(unknownName(`\`${name}\` value`, value, ['true', 'false']));
  return value.toLowerCase() === 'true';
}
