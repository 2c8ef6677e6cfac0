import { isAbsolute } from 'node:path';
import type { Problem } from '../../config/index.js';
import { AGENT_CLI_NAMES } from '../agents/all-agents.js';
import { type Workflow, type WorkflowChoices, type WorkflowFiles, sourcesOf } from '../schema/workflow.js';
import { type WorkflowAnalysis, analyse, finishCheck } from '../workflow/parse-workflow.js';
import { APP_KEY_SECRET, deliveryVariables, isSecret, jobVariables, passedOn } from './job-variables.js';
import { outsideNeeds } from './outside-needs.js';
import { refuseUnexportable } from './refuse-unexportable.js';
import { type ExportPlan, type ExportTarget, renderActions } from './render-actions.js';

interface ExportResult {
  /** Null exactly when there are problems. */
  actions: { name: string; text: string } | null;
  problems: Problem[];
  notices: string[];
}

/** A job starts in the repository's root. */
const IN_A_JOB = { root: '.', startDir: '.', home: '~' };
/** GitHub's limit for `workflow_dispatch`. */
const MOST_INPUTS = 25;

/**
 * Compiles a workflow for GitHub Actions. It looks at nothing but `files`, whose paths are from the repository's root.
 */
export function exportWorkflow(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  target: ExportTarget = {},
): ExportResult {
  const declared = analyse(files, choices, IN_A_JOB).draft?.vars ?? [];
  const inputs = new Map([...declared, ...Object.entries(choices.vars)]);
  const vars = Object.fromEntries([...inputs].map(([name, value]) => [name, value ?? '']));
  const analysis = analyse(files, { ...choices, vars }, IN_A_JOB);
  const parts = analysis.chosen?.steps ?? [];
  if (analysis.draft) refuseUnexportable(analysis.draft, parts);
  refuseOutside(analysis);
  refuseForGitHub(analysis, inputs, choices.models);
  const { workflow, problems, notices } = finishCheck(analysis);
  if (workflow === null) return { actions: null, problems, notices };

  const secrets = new Map<string, Record<string, string>>();
  for (const part of parts) {
    const { step } = part;
    if (!step) continue;
    const variables = step.traits.delivers
      ? deliveryVariables(target.app ?? false)
      : jobVariables(workflow, step, part);
    secrets.set(step.name, variables);
  }
  const leaking = workflow.steps.find((step) =>
    passedOn(workflow, step).some((name) => name.toUpperCase() === APP_KEY_SECRET),
  );
  if (leaking) {
    const message = `The step ${leaking.name} would get ${APP_KEY_SECRET}, the GitHub App's private key. Take it out of \`env\`.`;
    return { actions: null, problems: [{ file: files.workflow.file, line: null, message }], notices };
  }
  const permissions = new Map(
    parts.map(({ value, uses }) => [value.name, outsideNeeds(uses, workflow.policy).permissions]),
  );
  const text = renderActions({
    target,
    workflow,
    file: files.workflow.file,
    models: choices.models,
    inputs,
    secrets,
    permissions,
  });
  return {
    actions: { name: workflow.name, text },
    problems,
    notices: [...notices, ...caveats(workflow, analysis, target)],
  };
}

/** A job has only its checkout. */
function refuseOutside({ files, chosen, problems }: WorkflowAnalysis): void {
  const isOutside = (path: string): boolean => isAbsolute(path) || /^(\.\.|~)([\\/]|$)/.test(path);
  for (const { file } of sourcesOf(files)) {
    const message = 'A job reads this file from its checkout. Move it into the repository.';
    if (isOutside(file)) problems.push({ file, line: null, message });
  }
  for (const { at, agent } of chosen?.steps.flatMap(({ uses }) => uses.agents) ?? []) {
    if (!agent?.model.startsWith('command:') || !isOutside(agent.model.slice('command:'.length))) continue;
    at.get('model').report(
      `The agent ${agent.name} cannot be exported: ${agent.model} is outside the repository. ` +
        'Commit the program, and give its path from the root.',
    );
  }
}

function refuseForGitHub(analysis: WorkflowAnalysis, inputs: ExportPlan['inputs'], models: readonly string[]): void {
  const { files, draft, chosen, problems } = analysis;
  const report = (message: string): number => problems.push({ file: files.workflow.file, line: null, message });
  for (const text of [files.workflow.file, chosen?.name, ...models, ...inputs.values()]) {
    if (text?.includes('${{')) report(`GitHub would evaluate the "\${{" in ${text}. Remove it.`);
  }
  const names = [...inputs.keys()];
  if (names.length > MOST_INPUTS)
    draft?.at.get('vars').report(`GitHub allows ${MOST_INPUTS} inputs. Use fewer \`vars\`.`);
  for (const name of names) {
    const twin = names.find((other) => other.toLowerCase() === name.toLowerCase());
    if (twin !== name)
      draft?.at.get('vars', name).report(`GitHub takes ${name} and ${twin} for one input. Rename one.`);
  }
}

function caveats(workflow: Workflow, { chosen }: WorkflowAnalysis, { app }: ExportTarget): string[] {
  const plain = new Set(workflow.steps.flatMap((step) => passedOn(workflow, step)).filter((name) => !isSecret(name)));
  const agents = chosen?.steps.flatMap(({ uses }) => uses.agents) ?? [];
  const clis = AGENT_CLI_NAMES.filter((cli) => agents.some(({ agent }) => agent?.model.split(':')[0] === cli));
  return [
    workflow.sandbox.workspace === 'shared' &&
      'Each job has a clone of its own: ignored files and branches do not carry over from step to step.',
    plain.size > 0 && `These are not named like secrets, so the runner has to set them: ${[...plain].join(', ')}.`,
    clis.length > 0 && `No job installs an agent CLI, so the runner has to have: ${clis.join(', ')}.`,
    app === true &&
      (workflow.steps.some(({ traits }) => traits.delivers)
        ? `To deliver as the App, set the Actions variable DRIVE_APP_CLIENT_ID and the secret ${APP_KEY_SECRET}.`
        : 'No step delivers, so --app changes nothing.'),
  ].filter((notice) => notice !== false);
}
