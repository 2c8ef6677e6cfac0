import { type BytePath, type TreeFile, fromBytePath } from '../../git/index.js';
import { digestOf, matchGlobs } from '../../system/index.js';
import { StepFailure } from '../step-failure.js';
import { resolveVariables } from '../variables.js';
import { Workspace } from '../workspace.js';
import type { Preparation, PrepareContext } from './preparation.js';

/** Raise it when the key, or the form of the cache's entries, changes. */
const VERSION = 1;
/** Keys are asked for several times a step, mostly of the same files. */
const digests = new WeakMap<object, Map<Preparation, string>>();

/** A digest of all that is known to decide what a preparation makes. It is the same in every sandbox. */
export async function preparationKey(
  { preparations, hooks, env, setting }: PrepareContext,
  workspace: Workspace,
  preparation: Preparation,
): Promise<string> {
  const { work, inputs, network } = preparation;
  const filled =
    'command' in work ? hooks.fillCommand(work.command) : [work.action.type, hooks.fillParams(work.action.params)];
  const facts: unknown[] = [VERSION, process.platform, process.arch, setting, filled, network];
  facts.push(resolveVariables(preparation.env, env));
  if (inputs.length > 0) {
    const earlier = preparations.slice(0, preparations.indexOf(preparation));
    const contributions = earlier.flatMap(({ name, exports }) => {
      const done = workspace.done.get(name);
      return done ? [[done.key, exports]] : [];
    });
    facts.push(contributions, await inputsOf(preparation, workspace));
  }
  return digest(facts);
}

async function inputsOf(preparation: Preparation, workspace: Workspace): Promise<string> {
  const entries = await workspace.entries();
  const known = digests.get(entries) ?? new Map<Preparation, string>();
  const inputs = known.get(preparation) ?? digest(matchInputs(preparation, entries));
  digests.set(entries, known.set(preparation, inputs));
  return inputs;
}

function digest(facts: unknown): string {
  return digestOf(facts).slice(0, 32);
}

function matchInputs({ name, inputs }: Preparation, entries: Map<BytePath, TreeFile>): [BytePath, TreeFile][] {
  const isInput = matchGlobs(inputs);
  const matched = [...entries].filter(([path]) => isInput(fromBytePath(path)));
  const unmatched = inputs.find((pattern) => {
    if (pattern.startsWith('!')) return matched.length === 0;
    const matches = matchGlobs([pattern]);
    return !matched.some(([path]) => matches(fromBytePath(path)));
  });
  if (unmatched === undefined) return matched;
  throw new StepFailure(
    `Preparation "${name}" has the input "${unmatched}", which matches no file, so its cache could not tell when to ` +
      "build again. Patterns start at the repository's root, and see only files that are committed or not ignored.",
  );
}
