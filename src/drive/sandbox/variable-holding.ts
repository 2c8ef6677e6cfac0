import { resolveVariables } from '../../sandbox/variables.js';
import type { Environment } from '../../system/environment.js';
import type { Workflow } from '../workflow/workflow.js';

/** The name of a variable that would carry one of `secrets` into a sandbox, if there is one. */
export function variableHolding(
  secrets: readonly string[],
  { sandbox, prepare, steps }: Workflow,
  env: Environment,
): string | undefined {
  const passed = [sandbox, ...prepare, ...steps].flatMap((part) => Object.entries(resolveVariables(part.env, env)));
  return passed.find(([, value]) => secrets.some((secret) => value.includes(secret)))?.[0];
}
