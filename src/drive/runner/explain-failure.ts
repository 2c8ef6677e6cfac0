import { itemLabel } from '../../report/index.js';
import { clip, clipStart } from '../../system/index.js';
import { currentItem } from '../journal/items.js';
import { readJournal } from '../journal/journal.js';
import type { StepState } from '../journal/state.js';
import type { ActiveRun } from './active-run.js';

const START_CHARACTERS = 250;
const END_CHARACTERS = 550;

/**
 * The reason of a run that a step has failed. How the last attempt ended is often only an effect, as when an agent
 * gives up and changes nothing. So this adds what the agent said, and what had gone wrong before.
 */
export async function explainFailure({ workflow, journal, stepContext }: ActiveRun, reason: string): Promise<string> {
  const step = [...journal.state.steps.values()].find(
    ({ name, status }) => status === 'failed' && reason.startsWith(`The step ${name} failed`),
  );
  if (!step) return reason;
  const isAgent = workflow.steps.some(({ name, traits }) => name === step.name && traits.isAgent);
  const [own, said] = [step.reason ?? '', isAgent ? step.output.trim() : ''];
  const first = await firstFailure(stepContext.runDir, step);
  return [
    `The step ${step.name} failed${atItem(step)}: ${excerpt(own)}`,
    said !== '' && !own.includes(said) && `The agent said: "${excerpt(said)}"`,
    first !== null && first !== own && `Its first attempt had failed: ${excerpt(first)}`,
    step.feedback !== null && `Before that: ${excerpt(step.feedback)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function atItem(step: StepState): string {
  const current = currentItem(step);
  return current ? ` at item ${current.index + 1} (${itemLabel(current.item)})` : '';
}

/** Why the first attempt of the step's last round failed. A run's state keeps only the latest reason. */
async function firstFailure(runDir: string, { name, failures }: StepState): Promise<string | null> {
  let first: string | null = null;
  if (failures === 0) return first;
  await readJournal(runDir, ({ steps }) => {
    const then = steps.get(name);
    first = then?.failures ? (first ?? then.reason) : null;
  });
  return first;
}

/** On one line. The start says what failed, and the end of its output usually says why. */
function excerpt(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  if (line.length <= START_CHARACTERS + END_CHARACTERS) return line;
  return `${clip(line, START_CHARACTERS)} ${clipStart(line, END_CHARACTERS)}`;
}
