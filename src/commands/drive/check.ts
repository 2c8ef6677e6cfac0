import { describeProblem } from '../../config/source.js';
import { checkWorkflow } from '../../drive/workflow/check-workflow.js';
import type { WorkflowStep, Workflow } from '../../drive/workflow/workflow.js';
import { findClone } from '../../git/find-clone.js';
import { renderJson } from '../../report/render-json.js';
import { plainText } from '../../report/sanitise.js';
import { plural } from '../../system/words.js';
import type { Invocation } from '../invocation.js';
import { type FileFlags, readInputs } from './with-project.js';

/** `drive check`, and `drive run --dry-run`. It needs no repository. */
export async function check(flags: FileFlags, invocation: Invocation): Promise<number> {
  const { cwd, startDir, env, signal, stdout } = invocation;
  const root = (await findClone(cwd, env, signal))?.workTree ?? cwd;
  const { files, choices } = await readInputs(flags, invocation, root);
  const { workflow, problems, notices } = await checkWorkflow(files, choices, { env, startDir, root, signal });
  const valid = workflow !== null && problems.length === 0;
  const steps = valid
    ? workflow.steps.map((step) => ({ name: step.name, type: step.type, dependsOn: step.dependsOn, does: does(step) }))
    : [];
  const lines = valid ? plan(workflow) : [...problems.map(describeProblem), `${plural(problems.length, 'problem')}.`];
  const text = `${plainText([...notices, ...lines].join('\n'))}\n`;
  stdout.write(flags.format === 'json' ? renderJson({ version: 1, valid, problems, notices, steps }) : text);
  return valid ? 0 : 2;
}

function plan({ name, steps, prepare, sandbox }: Workflow): string[] {
  const after = ({ dependsOn }: WorkflowStep): string =>
    dependsOn.length > 0 ? `, after ${dependsOn.join(', ')}` : '';
  return [
    ...(prepare.length > 0 ? [`prepare: ${prepare.map((each) => each.name).join(', ')}`] : []),
    ...steps.map((step) => `${step.name}: ${does(step)}${after(step)}`),
    `No problems in ${name}: ${plural(steps.length, 'step')}, ${sandbox.workspace} workspace.`,
  ];
}

function does(step: WorkflowStep): string {
  if (step.type === 'agent') return `the agent ${step.agent.name} (${step.agent.model})`;
  if (step.type !== 'deterministic') return `${step.type} step`;
  return 'action' in step.work ? `the action ${step.work.action.type}` : 'a command';
}
