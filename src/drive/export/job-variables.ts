import { APP_CLIENT_ID, APP_PRIVATE_KEY } from '../../github/index.js';
import { parseModelSpec } from '../../models/index.js';
import { agentKindOf } from '../agents/all-agents.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { Workflow, WorkflowStep } from '../schema/workflow.js';
import type { DraftStep } from '../workflow/read-steps.js';
import { outsideNeeds } from './outside-needs.js';

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
export const APP_KEY_SECRET = 'DRIVE_APP_PRIVATE_KEY';

/** What the job that delivers logs in with. */
export function deliveryVariables(asApp: boolean): Record<string, string> {
  if (!asApp) return { GITHUB_TOKEN: '${{ secrets.DRIVE_GITHUB_TOKEN || github.token }}' };
  return {
    [APP_CLIENT_ID]: '${{ vars.DRIVE_APP_CLIENT_ID || vars.DRIVE_APP_ID }}',
    [APP_PRIVATE_KEY]: `\${{ secrets.${APP_KEY_SECRET} }}`,
  };
}

/** The secrets that the job of any other step needs, as expressions by the variable's name. */
export function jobVariables(workflow: Workflow, step: WorkflowStep, { uses }: DraftStep): Record<string, string> {
  const preparations = workflow.prepare.filter(({ name }) => step.prepare.includes(name));
  const models = [...uses.agents.flatMap(({ agent }) => agent?.model ?? []), ...uses.models];
  const called = [
    ...step.needs,
    ...uses.actions.map(({ call }) => call.type),
    ...preparations.flatMap(({ work }) => ('action' in work ? work.action.type : [])),
  ];

  const actionKeys = [...workflow.policy.actions].flatMap(([type, { limits }]) =>
    typeof limits.api_key_env === 'string' && (uses.anyAction || called.includes(type)) ? limits.api_key_env : [],
  );
  const { secrets, permissions } = outsideNeeds(uses, workflow.policy);
  const names = [
    ...models.flatMap(credentialsOf),
    ...actionKeys,
    ...secrets,
    ...passedOn(workflow, step).filter(isSecret),
  ];
  return {
    ...Object.fromEntries([...new Set(names)].sort().map((name) => [name, `\${{ secrets.${name} }}`])),
    ...(Object.keys(permissions).length > 0 && { GITHUB_TOKEN: '${{ github.token }}' }),
  };
}

/** The names that `env` lists with no value. */
export function passedOn({ sandbox, prepare, steps }: Workflow, step: WorkflowStep): string[] {
  const prepared = prepare.filter(({ name }) => step.prepare.includes(name)).map(({ env }) => env);
  // Frozen tests run in later steps with the variables of the step that froze them.
  const earlier = step.traits.changes === 'kept' || step.traits.judges === 'tests' ? ancestorsOf(step, steps) : [];
  const frozen = steps.filter(({ name, traits }) => traits.freezes && earlier.includes(name)).map(({ env }) => env);
  return [step.env, ...prepared, ...frozen]
    .map((env) => ({ ...sandbox.env, ...env }))
    .flatMap((env) => Object.keys(env).filter((name) => env[name] === null));
}

/** Any other name, such as PATH or CUDA_HOME, is the runner's to set. */
export function isSecret(name: string): boolean {
  return SECRET_NAME.test(name);
}

function credentialsOf(written: string): string[] {
  const spec = parseModelSpec(written);
  return agentKindOf(spec).credentials(spec);
}
