import type { Tool } from '../../models/model.js';
import { allowedActions, toolName } from '../actions/allowed-actions.js';
import { runAction } from '../actions/run-action.js';
import { agentSpec, familyOf } from '../agents/agent-spec.js';
import { runAgent } from '../agents/run-agent.js';
import { guardDiff } from '../guard/guard-diff.js';
import { fillText } from '../workflow/templates.js';
import type { AgentStep } from '../workflow/workflow.js';
import { describeExit, wasKilled } from './describe-exit.js';
import {
  type StepAttempt,
  NEEDS_A_PERSON,
  NO_QUESTION,
  type AttemptResult,
  type StepKind,
  actionContext,
  describeAnswers,
  scopeOf,
} from './step-kind.js';

export const kind: StepKind<AgentStep> = {
  perform,
  guard: ({ run, step, start }, work) => guardDiff(run, start, work, scopeOf(run, step)),
  async preflight({ project: { env, onProgress } }, { agent }) {
    if (agent.avoids === undefined) return;
    const [own, other] = [agent, { ...agent, model: agent.avoids, avoids: undefined }].map((each) =>
      familyOf(agentSpec(each, env)),
    );
    const text = `The agent ${agent.name} is meant to be of another model family, and is not. Set a second provider's key.`;
    if (own === other && own !== 'command') onProgress({ kind: 'notice', text });
  },
};

async function perform(attempt: StepAttempt<AgentStep>): Promise<AttemptResult> {
  const { run, step, sandbox, log, signal } = attempt;
  const asked = await run.redactor.text(fillText(step.task, attempt.values));
  const told = whatHappened(attempt);
  let stop: AttemptResult['stop'];
  const { output, code } = await runAgent({
    agent: step.agent,
    task: [asked.trim(), ...told].join('\n\n'),
    shell: sandbox,
    cwd: step.cwd,
    stepEnv: attempt.env,
    network: step.network,
    env: run.project.env,
    startDir: run.inputs.startDir,
    actions: actionTools(attempt, (wanted) => (stop ??= wanted)),
    log,
    signal,
  });
  // What the agent was told can hold the very word that it is asked to answer with.
  const own = [asked, ...told, step.agent.role].reduce(withoutEcho, output).trim();
  if (code === NEEDS_A_PERSON) stop = { status: 'parked', reason: own || NO_QUESTION };
  const tolerated =
    code === 0 || code === NEEDS_A_PERSON || (!wasKilled(code) && step.verification?.type === 'exit_code');
  return {
    output: own,
    code,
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
export function withoutEcho(output: string, told: string): string {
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
  return allowedActions(attempt.run.workflow.policy)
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
