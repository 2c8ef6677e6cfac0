import { stat } from 'node:fs/promises';
import { stampText } from '../../git/work/file-stamps.js';
import { withDeadline } from '../../system/with-deadline.js';
import { clipStart } from '../../system/words.js';
import { runAction } from '../actions/run-action.js';
import { isWithin } from '../sandbox/is-within.js';
import { OutputTail } from '../sandbox/output-tail.js';
import { resolveVariables } from '../sandbox/resolve-variables.js';
import type { Log } from '../sandbox/sandbox.js';
import { StepFailure } from '../step-failure.js';
import { fillCommand, fillParams } from '../workflow/templates.js';
import type { Planned } from './plan-preparations.js';
import type { PrepareContext } from './prepare-context.js';

const OUTPUT_CHARACTERS = 2000;

/** Runs the command or action, and checks what it produces. */
export async function runPreparation(
  context: PrepareContext,
  planned: Planned,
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

export async function missingProduct({ products }: Planned): Promise<string | null> {
  for (const { written, path } of products) if (!(await stat(path).catch(() => null))) return written;
  return null;
}

/** Changes when a file that it produces does. A folder only has to exist, since tools keep caches in node_modules. */
export async function stampProducts({ products }: Planned): Promise<string> {
  const found = await Promise.all(products.map(({ path }) => stat(path).catch(() => null)));
  return found.map((stats) => (stats?.isFile() ? stampText(stats) : String(stats !== null))).join();
}

/** A build tool would take a product that a step has overwritten for up to date. Those in the workspace may be work. */
export async function removeChangedProducts(planned: Planned, stamps: string, signal: AbortSignal): Promise<void> {
  const { products, shell } = planned;
  const [before, now] = [stamps.split(','), (await stampProducts(planned)).split(',')];
  const changed = products
    .map(({ path }) => path)
    .filter((path, i) => before[i] !== now[i] && isWithin(shell.buildDir, path));
  if (changed.length > 0) await shell.exec(['rm', '-f', '--', ...changed], { signal });
}

async function perform(context: PrepareContext, planned: Planned, log: Log, signal: AbortSignal): Promise<void> {
  const { workflow, values, run, env } = context;
  const { shell, preparation } = planned;
  const { work, network } = preparation;
  const own = resolveVariables(preparation.env, env);
  if ('action' in work) {
    const call = { type: work.action.type, params: fillParams(work.action.params, values) };
    const exec: typeof shell.exec = (argv, options) =>
      shell.exec(argv, { ...options, env: { ...own, ...options.env } });
    const actionContext = { shell: { ...shell, exec }, policy: workflow.policy, run, env, network, log, signal };
    const { stop } = await runAction(call, actionContext);
    if (stop) throw new StepFailure(`It stopped the run: ${stop.reason}`);
    return;
  }
  const command = fillCommand(work.command, values);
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
