import { parseModelSpec } from '../../models/model-spec.js';
import { PROVIDERS } from '../../models/providers/providers.js';
import type { DraftStep } from '../workflow/schema/read-steps.js';
import type { WorkflowStep, Workflow } from '../workflow/workflow.js';
import { delivers } from './delivers.js';

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
const AUTOMATIC = [...PROVIDERS.values()].flatMap(({ automatic, needs }) => (automatic && needs) || []);
/** Besides what a provider `needs`. */
const CREDENTIALS: Record<string, string[]> = {
  auto: AUTOMATIC,
  compatible: ['OPENAI_API_KEY'],
  claude: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
  codex: ['OPENAI_API_KEY'],
  opencode: ['OPENCODE_API_KEY'],
};

/** The secrets that the job of a step needs, as expressions by the variable's name. */
export function jobVariables(workflow: Workflow, step: WorkflowStep, { uses }: DraftStep): Record<string, string> {
  if (delivers(step)) return { GITHUB_TOKEN: '${{ secrets.DRIVE_GITHUB_TOKEN || github.token }}' };
  const preparations = workflow.prepare.filter(({ name }) => step.prepare.includes(name));
  const models = [...uses.agents.flatMap(({ agent }) => agent?.model ?? []), ...reviewModels(step)];
  const called = [
    ...step.needs,
    ...uses.actions.map(({ call }) => call.type),
    ...preparations.flatMap(({ work }) => ('action' in work ? work.action.type : [])),
  ];
  const plansItsOwn = uses.agents.length > 0 && step.type !== 'agent';
  const actionKeys = [...workflow.policy.actions].flatMap(([type, { limits }]) =>
    typeof limits.api_key_env === 'string' && (plansItsOwn || called.includes(type)) ? limits.api_key_env : [],
  );
  const names = [...models.flatMap(credentialsOf), ...actionKeys, ...passedOn(workflow, step).filter(isSecret)];
  return Object.fromEntries([...new Set(names)].sort().map((name) => [name, `\${{ secrets.${name} }}`]));
}

/** The names that `env` lists with no value. */
export function passedOn({ sandbox, prepare }: Workflow, step: WorkflowStep): string[] {
  const prepared = prepare.filter(({ name }) => step.prepare.includes(name)).map(({ env }) => env);
  return [{ ...sandbox.env, ...step.env }, ...prepared.map((env) => ({ ...sandbox.env, ...env }))].flatMap((env) =>
    Object.keys(env).filter((name) => env[name] === null),
  );
}

/** Any other name, such as PATH or CUDA_HOME, is the runner's to set. */
export function isSecret(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** A lens that no spec covers is left to the config and the keys present. */
function reviewModels(step: WorkflowStep): string[] {
  if (step.type !== 'review') return [];
  const specs = step.models.map((each) => each.replace(/^[^=:]*=/, ''));
  return specs.some((spec, i) => spec === step.models[i]) ? specs : [...specs, 'auto'];
}

function credentialsOf(spec: string): string[] {
  const { provider, model } = parseModelSpec(spec);
  const maker = provider === 'opencode' ? /^([a-z][\w-]*)\//i.exec(model)?.[1] : undefined;
  if (maker) return [`${maker.toUpperCase().replaceAll('-', '_')}_API_KEY`];
  return [PROVIDERS.get(provider)?.needs ?? [], CREDENTIALS[provider] ?? []].flat();
}
