import { StepFailure } from '../../sandbox/index.js';
import { clip, clipStart, plural } from '../../system/index.js';
import { currentItem } from '../journal/items.js';
import type { ForEach } from '../schema/workflow.js';
import { evaluate, readsItem } from '../templates/expression.js';
import { namesFor } from '../steps/template-values.js';
import { bypass, whySkipped } from './conditions.js';
import { landWork } from './land-work.js';
import { maskJson } from './mask-json.js';
import { OUTPUT_CHARACTERS, runAttempts } from './run-attempts.js';
import { type StepRun, beforeAttempt, keptStartOf, stateOf } from './step-run.js';

/** Takes a step through the items that its journal does not show as ended, until one parks or fails it. */
export async function runItems(own: StepRun, forEach: ForEach): Promise<void> {
  const { run, step } = own;
  const { journal } = run;
  if (stateOf(run, step).loop === null) {
    const items = await beforeAttempt(own, () => listItems(own, forEach));
    await journal.append({ type: 'items-listed', step: step.name, items, start: await keptStartOf(own) });
  }
  for (;;) {
    const index = currentItem(stateOf(run, step))?.index;
    if (index === undefined || journal.state.stop?.step === step.name) return complete(own);
    await runItem(own, index, forEach);
    if (currentItem(stateOf(run, step))?.index === index) return;
  }
}

async function listItems({ run, step }: StepRun, { list, maxItems }: ForEach): Promise<unknown[]> {
  const { stepContext, redactor } = run;
  const value = await maskJson(
    Array.isArray(list) ? list : evaluate(list, namesFor(stepContext, stateOf(run, step))),
    redactor,
  );
  if (Array.isArray(value) && value.length <= maxItems) return value;
  if (Array.isArray(value)) {
    throw new StepFailure(
      `\`forEach\` gives ${value.length} items, and \`maxItems\` is ${maxItems}, so none was run. Raise it, or list fewer.`,
    );
  }
  const isSkipped = (name?: string | null): boolean => stepContext.state.steps.get(name ?? '')?.status === 'skipped';
  const readsSkipped = !Array.isArray(list) && list.reads.some(([root, name]) => root === 'steps' && isSkipped(name));
  if (value === null && readsSkipped) return [];
  const cure = value === null ? " If the list may be missing, end the expression with || fromJSON('[]')." : '';
  throw new StepFailure(
    `\`forEach\` needs a list, and its expression gives ${clip(JSON.stringify(value), 200)}.${cure}`,
  );
}

async function runItem(own: StepRun, index: number, { onItemFailure }: ForEach): Promise<void> {
  const { run, step, log } = own;
  const item = { type: 'item-ended', step: step.name, index } as const;
  const reason = step.when && readsItem(step.when) ? await beforeAttempt(own, () => whySkipped(run, step)) : null;
  if (reason !== null) {
    const start = await keptStartOf(own);
    return run.journal.append({ ...item, status: 'skipped', start, work: start, output: '', reason });
  }
  const undo = (start: string, last: { output: string; reason: string }): Promise<void> => {
    const status = onItemFailure === 'undo' ? 'undone' : 'failed';
    log.write(`Item ${index + 1} ${status === 'undone' ? 'is undone' : 'has failed'}.\n`);
    return run.journal.append({ ...item, ...last, status, start, work: start });
  };
  await runAttempts(own, {
    complete: (start, done) => landWork(own, start, done, (landed) => ({ ...landed, ...item, status: 'completed' })),
    giveUp: onItemFailure === 'fail' ? undefined : undo,
  });
}

/** Each item's work is in the run's result already. */
async function complete(own: StepRun): Promise<void> {
  const { run, step } = own;
  const { loop } = stateOf(run, step);
  const failures =
    loop?.ended.flatMap(({ status, reason }) => (status === 'failed' ? clip(reason ?? '', 1000) : [])) ?? [];
  if (failures.length > 0) {
    const reason = [
      `${failures.length} of ${plural(loop?.items.length ?? 0, 'item')} failed.`,
      ...failures.slice(0, 10),
    ].join('\n');
    return run.journal.append({ type: 'step-failed', step: step.name, output: '', reason });
  }
  const completed = loop?.ended.filter(({ status }) => status === 'completed') ?? [];
  if (step.traits.judges && completed.length === 0) return bypass(own, 'Its `forEach` left it nothing to check.');
  const work = await keptStartOf(own);
  const output = clipStart(completed.flatMap((item) => item.output || []).join('\n'), OUTPUT_CHARACTERS);
  const facts = { start: loop?.start ?? work, work, output, verdict: completed.at(-1)?.verdict ?? undefined };
  await run.landing(() =>
    run.journal.append({ type: 'step-completed', step: step.name, ...facts, result: run.journal.state.result }),
  );
}
