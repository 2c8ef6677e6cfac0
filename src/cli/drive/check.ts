import { describeProblem } from '../../config/index.js';
import {
  type Workflow,
  type WorkflowStep,
  checkWorkflowFile,
  dryRun,
  openProject,
  readInputs,
} from '../../drive/index.js';
import { type RunReport, plainText, renderJson, stepSummary } from '../../report/index.js';
import { plural } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { withProgress } from '../progress/run-progress.js';
import { RUN_EXIT_CODES } from './exit-codes.js';
import { type FileFlags, requestOf } from './flags.js';

/** `drive check`, and `drive run --dry-run`. It needs no repository, unless a dry run has a step to run. */
export async function check(flags: FileFlags & { dryRun?: boolean }, invocation: Invocation): Promise<number> {
  const { stdout } = invocation;
  const { workflow, problems, notices } = await checkWorkflowFile(requestOf(flags), invocation);
  const valid = workflow !== null && problems.length === 0;
  const steps = valid
    ? workflow.steps.map(({ name, type, dependsOn, traits }) => ({ name, type, dependsOn, does: traits.summary }))
    : [];
  const lines = valid ? plan(workflow) : [...problems.map(describeProblem), `${plural(problems.length, 'problem')}.`];
  const text = `${plainText([...notices, ...lines].join('\n'))}\n`;
  if (flags.format !== 'json') stdout.write(text);
  const planned =
    valid && flags.dryRun && workflow.dryRun ? await makePlan(flags, workflow.dryRun, invocation) : undefined;
  if (flags.format === 'json') stdout.write(renderJson({ version: 1, valid, problems, notices, steps, plan: planned }));
  else if (planned) stdout.write(`\n${plainText(planned.reason ?? planned.summary)}\n\nThis was a dry run.\n`);
  return valid ? RUN_EXIT_CODES[planned?.status ?? 'completed'] : 2;
}

/** Really runs the step that the workflow names for that. */
async function makePlan(
  flags: FileFlags,
  name: string,
  invocation: Invocation,
): Promise<Pick<RunReport, 'status' | 'reason'> & { summary: string; json: unknown }> {
  const { status, reason, steps } = await withProgress(invocation, async (options) => {
    const project = await openProject(options);
    return dryRun(project, await readInputs(requestOf(flags), project));
  });
  const step = steps.find((each) => each.name === name);
  return { status, reason, summary: step ? (stepSummary(step) ?? step.output) : '', json: step?.json ?? null };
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
