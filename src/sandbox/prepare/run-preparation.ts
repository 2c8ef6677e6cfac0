import { stat } from 'node:fs/promises';
import { stampText } from '../../git/index.js';
import { Outage, clipStart, registryFaultIn, secondsToWait, waitOut, withDeadline } from '../../system/index.js';
import { blameFullDisk } from '../full-disk.js';
import { OutputTail } from '../output-tail.js';
import { isWithin } from '../paths.js';
import { type Log, withVariables } from '../shell.js';
import { StepFailure } from '../step-failure.js';
import { resolveVariables } from '../variables.js';
import type { PlannedPreparation, PrepareContext } from './preparation.js';

const OUTPUT_CHARACTERS = 2000;
/** A stack trace or pages of advice may follow the cause. */
const SEARCHED_CHARACTERS = 16_000;

/** Runs the command or action, and checks what it produces. */
export function runPreparation(
  context: PrepareContext,
  planned: PlannedPreparation,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  if (!context.hooks.isResumable) return runOnce(context, planned, log, signal);
  const patience = {
    seconds: secondsToWait('registry', context.env),
    signal,
    onWait: (text: string) => log(`${text}\n`),
  };
  return waitOut(patience, async () => {
    const printed = new OutputTail(SEARCHED_CHARACTERS);
    const keep: Log = (text) => {
      printed.add(text);
      log(text);
    };
    try {
      await runOnce(context, planned, keep, signal);
    } catch (error) {
      if (!signal.aborted && error instanceof StepFailure)
        await blameOutside(planned, `${error.message}\n${printed.text}`);
      throw error;
    }
  });
}

/** Rejects with an `OutsideFault` if the disk or the network explains why a preparation failed. */
async function blameOutside({ shell, preparation }: PlannedPreparation, output: string): Promise<void> {
  await blameFullDisk([shell.workspace, shell.scratchDir], output);
  const said = preparation.network ? registryFaultIn(output) : null;
  if (said === null) return;
  throw new Outage(
    `Preparation "${preparation.name}" needs a server that is out of reach or out of order (${said}).`,
    "Check that server's address and the network.",
  );
}

async function runOnce(
  context: PrepareContext,
  planned: PlannedPreparation,
  log: Log,
  outer: AbortSignal,
): Promise<void> {
  const { name, timeoutMs } = planned.preparation;
  const late = (): Error => new StepFailure(`It took more than its timeoutMs of ${timeoutMs}.`);
  try {
    await withDeadline(outer, timeoutMs, late, (signal) => perform(context, planned, log, signal));
  } catch (error) {
    if (outer.aborted || !(error instanceof StepFailure)) throw error;
    throw new StepFailure(`Preparation "${name}" failed. ${error.message}`);
  }
  const missing = await missingProduct(planned);
  if (missing === null) return;
  throw new StepFailure(`Preparation "${name}" did not produce ${missing}. Mend its work, or its \`produces\`.`);
}

export async function missingProduct({ products }: PlannedPreparation): Promise<string | null> {
  for (const { written, path } of products) if (!(await stat(path).catch(() => null))) return written;
  return null;
}

/** Changes when a file that it produces does. A folder only has to exist, since tools keep caches in node_modules. */
export async function stampProducts({ products }: PlannedPreparation): Promise<string> {
  const found = await Promise.all(products.map(({ path }) => stat(path).catch(() => null)));
  return found.map((stats) => (stats?.isFile() ? stampText(stats) : String(stats !== null))).join();
}

/**
 * Removes the products in `$BUILD_DIR` that a step has overwritten, which a build tool would take to be up to date.
 * Products in the workspace stay, since they may be the step's work.
 */
export async function removeChangedProducts(
  planned: PlannedPreparation,
  stamps: string,
  signal: AbortSignal,
): Promise<void> {
  const { products, shell } = planned;
  const [before, now] = [stamps.split(','), (await stampProducts(planned)).split(',')];
  const changed = products
    .map(({ path }) => path)
    .filter((path, i) => before[i] !== now[i] && isWithin(shell.buildDir, path));
  if (changed.length > 0) await shell.exec(['rm', '-f', '--', ...changed], { signal });
}

async function perform(
  context: PrepareContext,
  planned: PlannedPreparation,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  const { hooks, env } = context;
  const { shell, preparation } = planned;
  const { work, network } = preparation;
  const own = resolveVariables(preparation.env, env);
  if ('action' in work) {
    const call = { type: work.action.type, params: hooks.fillParams(work.action.params) };
    return hooks.runAction(call, { shell: withVariables(shell, own), network, log, signal });
  }

  const command = hooks.fillCommand(work.command);

  const tail = new OutputTail(2 * OUTPUT_CHARACTERS);
  const keepTail: Log = (text) => {
    tail.add(text);
    log(text);
  };
  const { code } = await shell.exec(command.argv, { env: { ...own, ...command.env }, network, log: keepTail, signal });
  if (code === 0) return;
  const ending = code === null ? 'was ended by a signal' : `exited with code ${code}`;
  const output = clipStart(tail.text.trim(), OUTPUT_CHARACTERS);
  throw new StepFailure(`Its command ${ending}${output === '' ? ' and printed nothing.' : `:\n${output}`}`);
}
