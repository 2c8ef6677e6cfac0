// What `drive check` asks of the actions that reach a service with the runner's credentials.
import { namesApp } from '../../github/index.js';
import { type DeclaredVariables, resolveVariables } from '../../sandbox/index.js';
import type { Environment } from '../../system/index.js';
import type { CheckContext, Policy } from '../actions/action.js';
import { actionTraits } from '../actions/all-actions.js';
import { checkAction, checkCaller } from '../actions/run-action.js';
import type { YamlNode } from '../schema/yaml-node.js';
import type { WorkflowDraft } from './read-draft.js';
import type { DraftStep } from './read-steps.js';

/** No preparation may call such an action, and a model may call only some. */
export function checkOutsideCallers({ preparations, workflows }: WorkflowDraft): void {
  const report = (at: YamlNode, problem: string | null): void => void (problem && at.report(problem));
  for (const { uses } of preparations) {
    for (const { at, call } of uses.actions) report(at.get('action'), checkCaller(call.type, 'preparation'));
  }
  for (const { uses } of workflows.flatMap(({ steps }) => steps)) {
    for (const { at, type } of uses.agents.length > 0 ? uses.needs : []) report(at, checkCaller(type, 'model'));
  }
}

/** Reports a credential that would enter a sandbox, and one that an agent's tools would lack. */
export async function checkCredentials(
  draft: WorkflowDraft,
  steps: readonly DraftStep[],
  machine: Omit<CheckContext, 'earlier'>,
): Promise<void> {
  const { policy, settings, preparations } = draft;
  const secrets = secretVariables(policy, machine.env);
  const parts = [...preparations, ...steps].map(({ at, value }) => ({ at, env: value.env }));
  for (const { at, env } of [{ at: draft.at.get('sandbox'), env: settings.sandbox.env }, ...parts]) {
    for (const name of variablesHolding(secrets, env, machine.env)) {
      at.get('env').report(
        `${name} would enter a sandbox, and it holds a credential that the policy's actions use outside it. Take it out of \`env\`.`,
      );
    }
  }

  for (const { at, type } of steps.flatMap((step) => (step.at.get('when').present ? [] : step.uses.needs))) {
    const action = policy.actions.get(type);
    const { outside } = actionTraits(type);
    if (!action || !outside) continue;
    const calls = outside.secrets?.(null, action.limits).map((secret) => ({ secret })) ?? [{}];
    for (const params of calls) {
      for (const { param, message } of await checkAction({ type, params }, policy, { ...machine, earlier: [] }))
        if (param.length === 0) at.report(message);
    }
  }
}

/** The names of the runner's variables that the policy's actions would send. */
function secretVariables(policy: Policy, env: Environment): string[] {
  const token = ['GITHUB_TOKEN', 'GH_TOKEN'].find((name) => env[name]?.trim());
  return [...policy.actions].flatMap(([type, { limits }]) => {
    const { permissions, secrets } = actionTraits(type).outside ?? {};
    return [...(secrets?.(null, limits) ?? []), ...(permissions && token && !hasApp(env) ? [token] : [])];
  });
}

/** An App that is named wrongly is reported by the action that needs it. */
function hasApp(env: Environment): boolean {
  try {
    return namesApp(env);
  } catch {
    return true;
  }
}

function variablesHolding(secrets: readonly string[], declared: DeclaredVariables, env: Environment): string[] {
  const values = secrets.flatMap((name) => env[name]?.trim() || []);
  const passed = resolveVariables(declared, env);
  return Object.keys(declared).filter(
    (name) =>
      (declared[name] === null && secrets.includes(name)) || values.some((value) => passed[name]?.includes(value)),
  );
}
