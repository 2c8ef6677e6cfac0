import type { Environment } from '../../system/environment.js';
import type { Variables } from '../workflow/workflow.js';

/** A name that is passed on and that the runner does not have stays unset. */
export function resolveVariables(variables: Variables, env: Environment): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, given]) => {
      const value = given ?? (Object.hasOwn(env, name) ? env[name] : undefined);
      return value === undefined ? [] : [[name, value]];
    }),
  );
}
