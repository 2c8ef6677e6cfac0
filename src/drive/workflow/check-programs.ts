import type { DeclaredVariables } from '../../sandbox/variables.js';
import type { Environment } from '../../system/environment.js';
import { findProgram } from '../../system/find-program.js';
import { firstProgram } from './bash/first-program.js';
import { ancestorsOf } from './dependencies.js';
import { type WorkflowDraft, preparationsOf } from './schema/read-draft.js';
import type { DraftStep } from './schema/read-steps.js';
import type { Uses } from './schema/uses.js';

/** Reports each command whose program is missing, unless the run could yet supply it. */
export function checkPrograms(
  draft: WorkflowDraft,
  steps: readonly DraftStep[],
  isolated: boolean,
  env: Environment,
): void {
  const preparations = preparationsOf(draft, steps);
  const setsPath = (variables: DeclaredVariables): boolean => typeof variables.PATH === 'string';
  if (setsPath(draft.settings.sandbox.env)) return;
  const check = (
    uses: Uses,
    own: DeclaredVariables,
    prepared: typeof preparations,
    earlier: readonly DraftStep[],
  ): void => {
    if (setsPath(own) || prepared.some(({ value }) => setsPath(value.exports))) return;
    // Only with no isolation can a command write to a folder on PATH.
    if (!isolated && prepared.some((one) => one.uses.commands.length > 0)) return;
    const before = isolated ? [] : earlier.flatMap((step) => step.uses.commands);
    for (const { at, command, optional } of uses.commands) {
      const name = firstProgram(command);
      if (name === null || optional || findProgram(name, env)) continue;
      if (before.some((other) => other.command.includes(name) || /install|setup|bootstrap/.test(other.command)))
        continue;
      at.report(`The program "${name}" is not on PATH. Install it, or have a preparation supply it and export PATH.`);
    }
  };

  preparations.forEach(({ uses, value }, i) => check(uses, value.env, preparations.slice(0, i), []));
  const values = steps.map(({ value }) => value);
  for (const { uses, value } of steps) {
    const ancestors = new Set(ancestorsOf(value, values));
    check(
      uses,
      value.env,
      preparationsOf(draft, [{ value }]),
      steps.filter((step) => ancestors.has(step.value.name)),
    );
  }
}
