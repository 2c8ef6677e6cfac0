import type { Environment } from '../../system/environment.js';
import { findProgram } from '../sandbox/find-program.js';
import { firstProgram } from './bash/first-program.js';
import { ancestorsOf } from './dependencies.js';
import type { Draft } from './schema/read-file.js';
import type { StepPart } from './schema/read-steps.js';
import type { Uses } from './schema/uses.js';
import type { Variables } from './workflow.js';

/** Reports bash, and a command's program, if missing. A program that the run could yet supply is not reported. */
export function checkPrograms(draft: Draft, steps: readonly StepPart[], isolated: boolean, env: Environment): void {
  const preparations = draft.preparations.filter(({ value }) =>
    steps.some((step) => step.value.prepare.includes(value.name)),
  );
  const [first] = [...preparations, ...steps].flatMap(({ uses }) => uses.commands);
  if (first && !findProgram('bash', env)) first.at.report('Commands run in bash, which is not on PATH. Install it.');

  const setsPath = (variables: Variables): boolean => typeof variables.PATH === 'string';
  const relativePath = (env.PATH ?? '').split(':').some((folder) => /^[^/]/.test(folder));
  if (setsPath(draft.settings.sandbox.env) || relativePath) return;
  const check = (uses: Uses, own: Variables, prepared: typeof preparations, earlier: readonly StepPart[]): void => {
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
      preparations.filter((one) => value.prepare.includes(one.value.name)),
      steps.filter((step) => ancestors.has(step.value.name)),
    );
  }
}
