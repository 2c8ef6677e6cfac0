import { StepFailure } from '../../sandbox/index.js';
import { guardDiff } from '../guard/diff-guard.js';
import type { JournalEntry } from '../journal/entries.js';
import { followsFailure } from '../journal/state.js';
import type { JudgedAttempt } from './attempt-step.js';
import { maskJson } from './mask-json.js';
import { mayHoldAgentsWork } from './overlap.js';
import { type StepRun, stateOf } from './step-run.js';

type Landed = Omit<JournalEntry & { type: 'step-completed' }, 'type'>;

/**
 * Adds the work of a completed step or item to the run's result. The commit gets a ref before the journal names it, so that a kill
 * between the two loses nothing.
 */
export function landWork(
  { run, step, log }: StepRun,
  start: string,
  done: JudgedAttempt,
  entryOf: (landed: Landed) => JournalEntry,
): Promise<void> {
  const { journal, sandboxes } = run;
  const { output, flags, package: workPackage, verdict, delivery, frozen, thawed, summary, taskIssue } = done;
  // A retry runs such a step again, and has to find the work as the failure left it.
  const isDropped = done.work !== start && followsFailure(stateOf(run, step), journal.state);
  if (isDropped) log.write('Its changes are not kept, because a step before it did not complete.\n');
  const { work, touched } = isDropped ? { work: start, touched: [] } : done;
  return run.landing(async () => {
    const before = journal.state.result;
    const refusal = mayHoldAgentsWork(run.workflow, step)
      ? await guardDiff(run.stepContext.guard, start, work, null)
      : null;
    if (refusal !== null)
      throw new StepFailure(`It shares its workspace with an agent that may have run beside it. ${refusal}`);
    const result = work === start ? before : await sandboxes.join(before, work, step.name);
    if (work !== start && work !== result) await sandboxes.keep(`steps/${step.name}`, work);
    if (result !== before) await sandboxes.keep('result', result);
    const status = done.stop?.status === 'failed' ? 'failed' : 'completed';
    const stop = done.stop && ({ status, reason: await run.redactor.text(done.stop.reason) } as const);
    const facts = {
      flags,
      touched,
      package: workPackage,
      baseline: done.baseline,
      verdict,
      delivery,
      frozen,
      thawed,
      summary,
      taskIssue,
    };
    const json = await maskJson(done.json, run.redactor);
    await journal.append(entryOf({ step: step.name, start, work, output, json, result, stop, ...facts }));
  });
}
