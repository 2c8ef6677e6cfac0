import { describeProblem } from '../../config/index.js';
import { type Workflow, type WorkflowStep, checkWorkflowFile } from '../../drive/index.js';
import { plainText, renderJson } from '../../report/index.js';
import { plural } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { type FileFlags, requestOf } from './flags.js';

/** `drive check`, and `drive run --dry-run`. It needs no repository. */
export async function check(flags: FileFlags, invocation: Invocation): Promise<number> {
  const { stdout } = invocation;
  const { workflow, problems, notices } = await checkWorkflowFile(requestOf(flags), invocation);
  const valid = workflow !== null && problems.length === 0;
  const steps = valid
    ? workflow.steps.map(({ name, type, dependsOn, traits }) => ({ name, type, dependsOn, does: traits.summary }))
    : [];
  const lines = valid ? plan(workflow) : [...problems.map(describeProblem), `${plural(problems.length, 'problem')}.`];
  const text = `${plainText([...notices, ...lines].join('\n'))}\n`;
  stdout.write(flags.format === 'json' ? renderJson({ version: 1, valid, problems, notices, steps }) : text);
  return valid ? 0 : 2;
}

function plan({ name, steps, prepare, sandbox }: Workflow): string[] {
  const after = ({ dependsOn }: WorkflowStep): string =>
    dependsOn.length > 0 ? `, after ${dependsOn.join(', ')}` : '';
  const flow = ({ when, forEach, always }: WorkflowStep): string => {
    const list = forEach && (Array.isArray(forEach.list) ? plural(forEach.list.length, 'item') : forEach.list.text);
    return `${list ? `, for each of ${list}` : ''}${when ? `, when ${when.text}` : ''}${always ? ', always' : ''}`;
  };
  return [
    ...(prepare.length > 0 ? [`prepare: ${prepare.map((each) => each.name).join(', ')}`] : []),
    ...steps.map((step) => `${step.name}: ${step.traits.summary}${after(step)}${flow(step)}`),
    `No problems in ${name}: ${plural(steps.length, 'step')}, ${sandbox.workspace} workspace.`,
  ];
}
