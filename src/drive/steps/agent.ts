import { flag, text } from '../../config/parsing.js';
import type { Tool } from '../../models/index.js';
import { clipStart } from '../../system/index.js';
import { allowedActions, toolName } from '../actions/policy.js';
import { runAction } from '../actions/run-action.js';
import type { WorkflowAgent } from '../agents/agent-kind.js';
import { agentSpec, familyOf, runAgent } from '../agents/run-agent.js';
import { type JsonOutput, OUTPUT_KEYS, readOutput } from '../schema/json-output.js';
import { type Keys, defaulted, optional, readerOf, required, several } from '../schema/keys.js';
import { variablePath } from '../schema/path-keys.js';
import { unknownAmong } from '../schema/value-fields.js';
import type { CommonStep } from '../schema/workflow.js';
import { fillText } from '../templates/fill-templates.js';
import { checkReply } from './check-output.js';
import { describeExit, wasKilled } from './run-command.js';
import {
  type AttemptResult,
  NEEDS_A_PERSON,
  NO_QUESTION,
  type StepAttempt,
  type StepType,
  actionContext,
  describeAnswers,
  guardScope,
} from './step-type.js';

export interface AgentStep extends CommonStep {
  agent: WorkflowAgent;
  task: string;
  /** What it may change. With none, the work package's scope; with neither, whatever is not denied. */
  scope: string[] | null;
  /** Only its output counts: what it changes is dropped. */
  readOnly: boolean;
  retires: string | undefined;
  output: JsonOutput | null;
}

/** How much of its own reply an agent is shown when it is asked to repair it. */
const REPLY_CHARACTERS = 30_000;

export const AGENT_KEYS = {
  agent: { description: 'The name of one of the `agents`', holds: text("an agent's name"), required: true },
  task: required('What it is asked to do', text('a task')),
  scope: several('The files and folders that it may change. They can hold variables', variablePath),
  retires: optional(
    'A [thawed](frozen-tests.md) test file. The work must make it fail, and the runner deletes it',
    text('a path'),
  ),
  readOnly: defaulted('Only its output counts', flag, false),
  ...OUTPUT_KEYS,
} satisfies Keys;

export const agentStep: StepType<AgentStep> = {
  description: 'A model or an agent CLI works in the sandbox',
  keys: AGENT_KEYS,

  read(at, common, { agents, uses }) {
    const known = text("an agent's name", (name) => unknownAmong('agent', name, [...agents.keys()]));
    const name = at.get('agent').required(known);
    const declared = name === undefined ? undefined : agents.get(name);
    const read = readerOf(at, AGENT_KEYS);
    const task = read('task');
    const scope = at.get('scope').present ? read('scope') : null;
    const readOnly = read('readOnly');
    if (readOnly && at.get('retires').present)
      at.get('readOnly').report('Its changes are dropped, so it can retire no test. Keep one of the two.');
    const output = readOutput(at, uses.outputs);
    if (readOnly && common.expectChange)
      at.get('readOnly').report('Its changes are dropped, so `expectChange` cannot hold. Keep one.');
    uses.texts.push(at.get('task'), at.get('retires'), ...at.get('scope').items());
    if (declared) uses.agents.push(declared);
    if (!declared?.agent || task === undefined) return null;
    return {
      ...common,
      agent: declared.agent,
      task,
      scope,
      readOnly,
      retires: read('retires'),
      output,
      timeoutMs: common.timeoutMs ?? declared.timeoutMs,
    };
  },

  traits: ({ agent, task, scope, readOnly, output, retires }) => ({
    summary: `the agent ${agent.name} (${agent.model})`,
    written: { label: `Task for ${agent.name}`, text: task },
    isAgent: true,
    json: output?.schema ?? null,
    changes: readOnly ? 'dropped' : 'kept',
    scope,
    retires,
    mayOverlap: !scope && !readOnly,
  }),

  async preflight({ agent }, { env, notify }) {
    if (agent.avoids === undefined) return;
    const [own, other] = [agent, { ...agent, model: agent.avoids, avoids: undefined }].map((each) =>
      familyOf(agentSpec(each, env)),
    );
    if (own === null || own !== other) return;
    notify(`The agent ${agent.name} is meant to be of another model family, and is not. Set a second provider's key.`);
  },

  perform,
  guard: guardScope,
};

async function perform(attempt: StepAttempt<AgentStep>): Promise<AttemptResult> {
  const { context, step } = attempt;
  const asked = await context.redactor.text(fillText(step.task, attempt.values));
  const form = step.output
    ? [
        `End your reply with one JSON value, and write no other JSON in it. It must fit this JSON Schema:\n${JSON.stringify(step.output.schema)}`,
      ]
    : [];
  const told = [asked.trim(), ...whatHappened(attempt), ...form];
  const result = await callAgent(attempt, told);
  return checkReply(attempt, step.output, result, async (fault) => {
    const reply = clipStart(await context.redactor.text(result.output), REPLY_CHARACTERS);
    const repair = `You have done this task already, and your work is in place. Your reply was:\n${reply}\n\n${await context.redactor.text(fault)}\nDo not do the work again. Reply with only the JSON.`;
    return callAgent(attempt, [...told, repair]);
  });
}

/** `told` are the paragraphs of its task. */
async function callAgent(attempt: StepAttempt<AgentStep>, told: readonly string[]): Promise<AttemptResult> {
  const { context, step, sandbox, log, signal } = attempt;
  let stop: AttemptResult['stop'];
  const { output, code, ran } = await runAgent({
    agent: step.agent,
    task: told.join('\n\n'),
    shell: sandbox,
    meter: attempt.meter,
    cwd: step.cwd,
    stepEnv: attempt.env,
    network: step.network,
    env: context.env,
    startDir: context.startDir,
    actions: actionTools(attempt, (wanted) => (stop ??= wanted)),
    log,
    signal,
  });
  // What the agent was told can hold the very word that it is asked to answer with.
  const own = [...told, step.agent.role].reduce(withoutEcho, output).trim();
  if (code === NEEDS_A_PERSON) stop = { status: 'parked', reason: own || NO_QUESTION };
  const tolerated =
    code === 0 || code === NEEDS_A_PERSON || (!wasKilled(code) && step.verification?.type === 'exit_code');
  return {
    output: own,
    code,
    ran,
    stop,
    failure: tolerated ? null : describeExit('The agent', { code, stdout: own, stderr: '' }),
  };
}

function whatHappened({ step, state }: StepAttempt): string[] {
  const answers = describeAnswers(state);
  const earlier =
    state.feedback === null
      ? answers
      : [`This is another round. Your earlier work is in place. ${state.feedback}`, ...answers];
  if (state.reason === null) return earlier;
  const retry = `This is attempt ${state.failures + 1} of ${step.attempts}. Your earlier work is still in place.`;
  return [...earlier, `${retry} The last attempt failed:\n${state.reason}`];
}

/** Removes whole copies of `told`, even wrapped, indented or quoted ones. */
function withoutEcho(output: string, told: string): string {
  const isFiller = (character: string): boolean => /[\s>]/.test(character);
  const needle = told.replace(/[\s>]/g, '');
  if (needle === '') return output;
  const places = output.split('').flatMap((character, i) => (isFiller(character) ? [] : i));
  const haystack = output.replace(/[\s>]/g, '');
  let kept = '';
  let done = 0;
  for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + needle.length)) {
    kept += output.slice(done, places[at]);
    done = (places[at + needle.length - 1] ?? 0) + 1;
  }
  return kept + output.slice(done);
}

/** The actions that the step `needs`, for an agent that can call tools. */
function actionTools(attempt: StepAttempt, onStop: (stop: AttemptResult['stop']) => unknown): Tool[] {
  return allowedActions(attempt.context.workflow.policy)
    .filter(({ type }) => attempt.step.needs.includes(type))
    .map(({ type, description, limits, parameters }) => ({
      name: toolName(type),
      description: `${description} ${limits}`.trim(),
      parameters,
      async run(input) {
        const { output, stop } = await runAction({ type, params: { ...(input as object) } }, actionContext(attempt));
        onStop(stop);
        return output;
      },
    }));
}
