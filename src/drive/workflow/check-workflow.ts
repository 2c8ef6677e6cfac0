import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { findClone, missingObjects, promisorOf } from '../../git/index.js';
import { type ActionCall, type DeclaredVariables, chooseIsolation } from '../../sandbox/index.js';
import { type Environment, UserError, findProgram } from '../../system/index.js';
import type { CheckContext } from '../actions/action.js';
import { checkAction } from '../actions/run-action.js';
import { checkAgent } from '../agents/run-agent.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { Uses } from '../schema/uses.js';
import type { WorkflowChoices, WorkflowFiles } from '../schema/workflow.js';
import { isSwitchedOn } from '../templates/expression.js';
import { mapTexts } from '../templates/fill-templates.js';
import { replaceTemplates } from '../templates/find-templates.js';
import { childWorkflows } from './check-child-runs.js';
import { checkOutputs } from './check-outputs.js';
import { checkCredentials } from './check-outside.js';
import { checkComposeFiles, servicesOf } from './check-services.js';
import { type WorkflowAnalysis, type WorkflowCheck, analyse, finishCheck } from './parse-workflow.js';
import { type WorkflowDraft, preparationsOf } from './read-draft.js';
import { type WorkflowRequest, type WorkingFolder, findRoot, readInputs } from './read-inputs.js';
import type { DraftStep } from './read-steps.js';

interface CheckedMachine {
  env: Environment;
  startDir: string;
  /** The top of the repository. */
  root: string;
  signal: AbortSignal;
}

/** The parts of the file that will run on this machine. */
interface Running {
  preparations: WorkflowDraft['preparations'];
  steps: readonly DraftStep[];
}

/** `drive check`: reads the file, and checks it on this machine. It needs no repository. */
export async function checkWorkflowFile(request: WorkflowRequest, folder: WorkingFolder): Promise<WorkflowCheck> {
  const machine = { ...folder, root: await findRoot(folder) };
  const { files, choices } = await readInputs(request, machine);
  const check = await checkWorkflow(files, choices, machine);
  return { ...check, notices: [...check.notices, ...(await partialCloneNotices(folder))] };
}

/** What a run in a partial clone needs from its remote. */
async function partialCloneNotices({ cwd, env, signal }: WorkingFolder): Promise<string[]> {
  const clone = await findClone(cwd, env, signal);
  const head = clone?.partial ? await clone.git.commit('HEAD') : null;
  if (clone === null || head === null) return [];
  const remote = promisorOf(clone);
  const lacksFiles = (await missingObjects(clone, head)).length > 0;
  const first = lacksFiles ? ` It lacks files of HEAD, so a run first fetches those from ${remote}.` : '';
  return [
    `This is a partial clone.${first} A step that reads old files, as \`git log -p\` does, needs the network and a remote that asks for no login. To do without, run \`git fetch --refetch --no-filter ${remote}\`.`,
  ];
}

/** All that is wrong with the file, and all that this machine lacks to run the chosen workflow. */
export async function checkWorkflow(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  machine: CheckedMachine,
): Promise<WorkflowCheck> {
  const analysis = analyseOn(files, choices, machine);
  await checkMachine(analysis, analysis.chosen?.steps ?? [], machine);
  for (const { steps } of analysis.draft ? childWorkflows(analysis.draft, analysis.chosen?.steps ?? []) : [])
    await checkMachine(analysis, steps, machine);
  return finishCheck(analysis);
}

/** Like `checkWorkflow`, for when no step will run: it asks for no step's keys, programs or variables. */
export async function checkPreparations(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  machine: CheckedMachine,
): Promise<WorkflowCheck> {
  const analysis = analyseOn(files, choices, machine, false);
  await checkMachine(analysis, [], machine, analysis.draft?.preparations);
  return finishCheck(analysis);
}

export function analyseOn(
  files: WorkflowFiles,
  choices: WorkflowChoices,
  { env, startDir, root }: CheckedMachine,
  runsSteps = true,
): WorkflowAnalysis {
  const folders = { root: resolve(root), startDir: resolve(startDir), home: env.HOME || homedir() };
  return analyse(files, choices, folders, runsSteps);
}

/** Adds to the analysis what this machine lacks to run `steps` and `preparations`, which by default are theirs. */
export async function checkMachine(
  { draft, vars }: WorkflowAnalysis,
  steps: readonly DraftStep[],
  machine: CheckedMachine,
  preparations = draft ? preparationsOf(draft, steps) : [],
): Promise<void> {
  if (draft === null) return;
  const running = { preparations, steps };
  await checkOutputs(draft);
  await checkActions(draft, running, vars, machine);
  await checkCredentials(draft, steps, machine);
  for (const { at, agent } of new Set(steps.flatMap(({ uses }) => uses.agents))) {
    const place = at.get(at.get('cli').present ? 'cli' : 'model');
    for (const message of agent ? await checkAgent(agent, machine) : []) place.report(message);
  }
  // Isolation cannot be tried without bash.
  const hasBash = findProgram('bash', machine.env) !== undefined;
  if (!hasBash) (steps[0] ?? preparations[0])?.at.report('Steps run with bash, which is not on PATH. Install it.');
  if (hasBash) await checkComposeFiles(draft, steps, machine);
  checkPrograms(draft, running, hasBash && (await checkIsolation(draft, running, machine)), machine.env);
}

/** Checks the parameters of every call in the file, and that this machine can make the calls that `chosen` makes. */
async function checkActions(
  draft: WorkflowDraft,
  chosen: Running,
  vars: ReadonlyMap<string, string>,
  machine: Omit<CheckContext, 'earlier'>,
): Promise<void> {
  // Variables are known already, so a parameter that holds only those need not wait for the run to be checked.
  const known = (text: string): string => replaceTemplates(text, (name) => vars.get(name) ?? `{{${name}}}`);
  const filled = ({ type, params }: ActionCall): ActionCall => ({ type, params: mapTexts(params, known) });
  const meant = chosen.steps.filter(({ value: { when } }) => !when || isSwitchedOn(when, Object.fromEntries(vars)));
  const running = new Set([...chosen.preparations, ...meant].map(({ uses }) => uses));

  const check = async (uses: Uses, before: readonly { uses: Uses }[]): Promise<void> => {
    const earlier = before.flatMap((part) => part.uses.actions.map(({ call }) => filled(call)));
    for (const { at, call } of uses.actions) {
      if (!draft.canJudge(call.type) || !draft.policy.actions.has(call.type)) continue;
      for (const { param, message } of await checkAction(filled(call), draft.policy, { ...machine, earlier })) {
        if (param.length > 0) at.get('params', ...param).report(message);
        // An allowed call with sound parameters can only lack something of the machine's, such as an engine.
        else if (running.has(uses)) at.get('action').report(message);
      }
    }
  };

  for (const [i, { uses }] of draft.preparations.entries()) await check(uses, draft.preparations.slice(0, i));
  for (const { steps } of draft.workflows) {
    const values = steps.map(({ value }) => value);
    for (const step of steps.filter(({ uses }) => uses.actions.length > 0)) {
      const ancestors = ancestorsOf(step.value, values).flatMap((name) =>
        steps.filter(({ value }) => value.name === name),
      );
      await check(step.uses, [...preparationsOf(draft, [step, ...ancestors]), ...ancestors]);
    }
  }
}

/** Reports what needs isolation and would not get it. Resolves to whether the run is isolated. */
async function checkIsolation(
  draft: WorkflowDraft,
  { preparations, steps }: Running,
  { env, signal }: { env: Environment; signal: AbortSignal },
): Promise<boolean> {
  const wanted = draft.settings.sandbox.isolation;
  const setting = draft.at.get('sandbox', 'isolation');
  // The value was refused already, so nobody knows which isolation was meant.
  if (setting.present && String(setting.value).trim() !== wanted) return false;
  const isolation = await chooseIsolation(wanted, env, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    if (!(error instanceof UserError)) throw error;
    setting.report(error.message);
  });
  if (isolation?.kind !== 'none') return isolation !== undefined;

  const cure = isolation.lacking ?? 'Set sandbox.isolation to bubblewrap.';
  for (const { at, value, uses } of [...preparations, ...steps]) {
    // An action runs in the runner, which holds it to `network` by itself.
    const runsCommands = uses.commands.length + uses.agents.length > 0 || ('usual' in value && value.usual);
    if (value.network || !runsCommands) continue;
    at.get('network').report(`Only isolation can take the network away, and this run would have none. ${cure}`);
  }
  const withAgent = steps.find(({ uses }) => uses.agents.length > 0);
  if (wanted === 'auto' && withAgent) {
    withAgent.at.report(
      `An agent does not run without isolation unless the file says so, and none is available. ${cure} To let agents use this machine as you can, set sandbox.isolation to none.`,
    );
  }
  return false;
}

/** Reports each command whose program is missing, unless the run could yet supply it. */
function checkPrograms(
  draft: WorkflowDraft,
  { preparations, steps }: Running,
  isolated: boolean,
  env: Environment,
): void {
  const setsPath = (variables: DeclaredVariables): boolean => typeof variables.PATH === 'string';
  if (setsPath(draft.settings.sandbox.env)) return;
  const check = (
    uses: Uses,
    own: DeclaredVariables,
    prepared: typeof preparations,
    earlier: readonly DraftStep[],
  ): void => {
    if (setsPath(own) || prepared.some(({ value }) => value.usual || setsPath(value.exports))) return;
    // Only with no isolation can a command write to a folder on PATH.
    if (!isolated && prepared.some((one) => one.uses.commands.length > 0)) return;
    const before = isolated ? [] : earlier.flatMap((step) => step.uses.commands);
    for (const { at, command, optional } of uses.commands) {
      const name = firstProgram(command);
      if (name === null || optional || findProgram(name, env)) continue;
      if (before.some((other) => other.command.includes(name) || /install|setup|bootstrap/.test(other.command)))
        continue;
      at.report(`The program "${name}" is not on PATH. Install it, or have a preparation supply it and export PATH.`);
    }
  };

  preparations.forEach(({ uses, value }, i) => check(uses, value.env, preparations.slice(0, i), []));
  for (const { uses, value, first } of servicesOf(draft, steps))
    check(uses, value.env, preparationsOf(draft, [first]), steps);
  const values = steps.map(({ value }) => value);
  for (const { uses, value } of steps) {
    const ancestors = new Set(ancestorsOf(value, values));
    check(
      uses,
      value.env,
      preparationsOf(draft, [{ value }]),
      steps.filter((step) => ancestors.has(step.value.name)),
    );
  }
}

const BUILT_IN = new Set(
  `alias bg bind break builtin caller case cd command compgen complete compopt continue coproc declare dirs disown echo
  enable eval exec exit export false fc fg for function getopts hash help history if jobs kill let local logout mapfile
  popd printf pushd pwd read readarray readonly return select set shift shopt source suspend test time times trap true
  type typeset ulimit umask unalias unset until wait while`.split(/\s+/),
);

/** The program that a command cannot succeed without, where that is plain: one line, which starts with a bare name. */
function firstProgram(command: string): string | null {
  const outsideQuotes = command.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\[^]/g, '_').replace(/&&|[<>]&/g, ' ');
  if (/[\n;|&()]/.test(outsideQuotes)) return null;
  const name = /^[a-z][\w.+-]*(?=[ \t]|$)/i.exec(command)?.[0];
  return name === undefined || BUILT_IN.has(name) ? null : name;
}
