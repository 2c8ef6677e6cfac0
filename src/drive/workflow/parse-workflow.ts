import type { Problem } from '../../config/index.js';
import { commandNotices } from '../../config/parsing.js';
import { unknownName } from '../../system/index.js';
import { checkNeed } from '../actions/run-action.js';
import { ancestorsOf, findCycles } from '../schema/dependencies.js';
import { unknownAmong } from '../schema/value-fields.js';
import {
  type PathRoots,
  type Workflow,
  type WorkflowChoices,
  type WorkflowFiles,
  sourcesOf,
} from '../schema/workflow.js';
import { memoryUseOf } from './memory-use.js';
import { checkChildRuns, childWorkflows } from './check-child-runs.js';
import { checkNames, unsetVariableIn } from './check-names.js';
import { budgetNotices } from './read-budget.js';
import { checkOutsideCallers } from './check-outside.js';
import { type WorkflowDraft, readDraft } from './read-draft.js';
import type { DraftStep } from './read-steps.js';

export interface WorkflowCheck {
  /** Null exactly when there are problems. */
  workflow: Workflow | null;
  problems: Problem[];
  notices: string[];
}

/**
 * A file that has been read and checked by itself. Later checks report to the draft's nodes, which adds to `problems`.
 */
export interface WorkflowAnalysis {
  files: WorkflowFiles;
  draft: WorkflowDraft | null;
  chosen: WorkflowDraft['workflows'][number] | undefined;
  vars: Map<string, string>;
  problems: Problem[];
}

/** Checks every workflow in the file, and looks at nothing else. Actions' parameters are left to `checkWorkflow`. */
export function parseWorkflow(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  folders: PathRoots = { root: '.', startDir: '.', home: '~' },
): WorkflowCheck {
  return finishCheck(analyse(files, choices, folders));
}

export function analyse(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  folders: PathRoots,
  runsSteps = true,
): WorkflowAnalysis {
  const problems: Problem[] = [];
  const draft = readDraft(files, choices, folders, problems);
  if (draft === null) return { files, draft, chosen: undefined, vars: new Map(), problems };

  const names = draft.workflows.map(({ name }) => name);
  const chosen = draft.workflows[choices.workflow === null ? 0 : names.indexOf(choices.workflow)];
  if (!chosen && choices.workflow !== null && names.length > 0) {
    problems.push({ file: '--workflow', line: null, message: unknownName('workflow', choices.workflow, names) });
  }
  const vars = new Map([...draft.vars, ...Object.entries(choices.vars)]);
  const used = [
    ...[...draft.preparations, ...draft.services].flatMap(({ uses }) =>
      checkNames(uses, { vars, chosen: true, place: null }),
    ),
    ...draft.workflows.flatMap((workflow) => checkSteps(workflow.steps, vars, runsSteps && workflow === chosen)),
  ];
  const known = [...draft.vars.keys(), ...used];
  for (const name of Object.keys(choices.vars)) {
    const message = unknownAmong('variable', name, known);
    if (message) problems.push({ file: '--var', line: null, message });
  }
  checkAllowed(draft);
  checkChildRuns(draft);
  for (const { steps, given } of childWorkflows(draft, runsSteps && chosen ? chosen.steps : []))
    checkSteps(steps, new Map([...vars, ...given.map((name) => [name, ''] as const)]), true);
  const values = new Map([...vars].flatMap(([name, value]) => (value === null ? [] : [[name, value] as const])));
  return { files, draft, chosen, vars: values, problems };
}

/** Checks the steps' dependencies, templates and expressions, and returns the variables that they use. */
function checkSteps(parts: readonly DraftStep[], vars: WorkflowDraft['vars'], chosen: boolean): string[] {
  const steps = parts.map(({ value }) => value);
  const all = steps.map(({ name }) => name);
  for (const cycle of findCycles(steps)) {
    const message = `These steps wait for each other, so none can start: ${cycle.join(' → ')}. Remove one of the links.`;
    parts[all.indexOf(cycle[0] ?? '')]?.at.get('dependsOn').report(message);
  }
  for (const { at, value } of parts) {
    const backTo = value.onFailure?.backTo;
    if (backTo === undefined || ancestorsOf(value, steps).includes(backTo)) continue;
    at.get('onFailure', 'backTo').report(
      unknownAmong('step', backTo, all) ?? 'Work can go back only to a step that this one depends on.',
    );
  }
  return parts.flatMap((own) => checkNames(own.uses, { vars, chosen, place: { own, steps: parts } }));
}

function checkAllowed(draft: WorkflowDraft): void {
  checkOutsideCallers(draft);
  for (const { uses } of [...draft.preparations, ...draft.services, ...draft.workflows.flatMap(({ steps }) => steps)]) {
    const called = uses.actions.map(({ at, call }) => ({ at: at.get('action'), type: call.type }));
    for (const { at, type } of [...called, ...uses.needs]) {
      const problem = draft.canJudge(type) && checkNeed(type, draft.policy);
      if (problem) at.report(problem);
    }
  }
}

export function finishCheck({ files, draft, chosen, vars, problems }: WorkflowAnalysis): WorkflowCheck {
  const ignored = draft?.ignored ?? [];
  const verb = ignored.length > 1 ? 'have' : 'has';
  const notices =
    ignored.length > 0 ? [`${files.workflow.file}: ${ignored.join(' and ')} ${verb} no effect here.`] : [];
  notices.push(...(draft?.notices ?? []));
  notices.push(...commandNotices(files.workflow.file, [...(draft?.preparations ?? []), ...(chosen?.steps ?? [])]));
  if (!draft || !chosen || problems.length > 0) return { workflow: null, problems: inOrder(problems, files), notices };

  notices.push(...budgetNotices(draft.settings.budget, chosen.steps));
  const { pipeline: _pipeline, attempts: _attempts, ...settings } = draft.settings;
  const steps = chosen.steps.map(({ step, value }) => {
    if (step === null) throw new Error(`The step ${value.name} was not read, and no problem says why.`);
    return step;
  });
  const prepare = draft.preparations.map(({ value }) => value);
  const workflow = {
    name: chosen.name,
    vars: Object.fromEntries(vars),
    ...settings,
    ...memoryUseOf(chosen.steps),
    policy: draft.policy,
    prepare,
    services: draft.services.map(({ value }) => value),
    steps,
    dryRun: chosen.dryRun,
  };
  return { workflow, problems: [], notices };
}

/** The problems without repeats: those of flags first, then each file's. */
function inOrder(problems: readonly Problem[], files: WorkflowFiles): Problem[] {
  const names = sourcesOf(files).map(({ file }) => file);
  const rank = ({ file }: Problem): number => names.indexOf(file);
  const unique = new Map<string, Problem>();
  for (const problem of problems.toSorted((a, b) => rank(a) - rank(b) || (a.line ?? 0) - (b.line ?? 0))) {
    // One flag mends every use of a variable, so only the first is named.
    const key = unsetVariableIn(problem.message) ?? JSON.stringify(problem);
    if (!unique.has(key)) unique.set(key, problem);
  }
  return [...unique.values()];
}
