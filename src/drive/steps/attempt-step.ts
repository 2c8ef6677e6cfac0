import { duration } from '../../report/phrases.js';
import { withDeadline } from '../../system/with-deadline.js';
import type { Run } from '../run/run.js';
import { resolveVariables } from '../sandbox/resolve-variables.js';
import { StepFailure } from '../step-failure.js';
import type { Step, TemplateValues } from '../workflow/workflow.js';
import { performDeterministic } from './deterministic.js';
import type { Attempt, Performed } from './step-kind.js';
import { verify } from './verify.js';

/** `work` is the commit of what the attempt left. For a completed one it is from before the verification ran. */
export type Attempted = { output: string; work: string } & (
  | { status: 'completed'; stop?: { status: 'completed' | 'failed'; reason: string } }
  | { status: 'failed' | 'parked'; reason: string }
);

type Performers = { [Type in Step['type']]: (attempt: Attempt<Extract<Step, { type: Type }>>) => Promise<Performed> };

const PERFORMERS: Performers = {
  deterministic: performDeterministic,
  agent: async (attempt) => (await import('./agent.js')).performAgent(attempt),
};

/** Does a step's work once, within its deadline, and judges it. */
export async function attemptStep(given: Omit<Attempt, 'values' | 'env'> & { start: string }): Promise<Attempted> {
  const { run, step, state, sandbox, start } = given;
  const answer = state.answers.at(-1)?.answer;
  const env = { ...resolveVariables(step.env, run.env), ...(answer === undefined ? {} : { DRIVE_ANSWER: answer }) };
  const tooSlow = (): Error => new StepFailure(`It timed out after ${duration(step.timeoutMs ?? 0)} (\`timeoutMs\`).`);
  let output = '';
  let work: string | undefined;
  try {
    return await withDeadline(given.signal, step.timeoutMs, tooSlow, async (signal): Promise<Attempted> => {
      const attempt = { ...given, values: valuesOf(run), env, signal };
      const performed = await (PERFORMERS[step.type] as (attempt: Attempt) => Promise<Performed>)(attempt);
      const { stop, failure } = performed;
      output = performed.output;
      work = await sandbox.snapshot(step.name);
      if (stop?.status === 'parked') return { status: 'parked', reason: stop.reason, output, work };
      const unchanged = step.expectChange && work === start ? 'It changed no file, and `expectChange` is set.' : null;
      const reason = failure ?? (stop ? null : (unchanged ?? (await verify(attempt, performed))));
      if (reason !== null) return { status: 'failed', reason, output, work };
      return { status: 'completed', output, work, stop: stop && { status: stop.status, reason: stop.reason } };
    });
  } catch (error) {
    // The run's own deadline leaves no time for another attempt.
    given.signal.throwIfAborted();
    if (!(error instanceof StepFailure)) throw error;
    return { status: 'failed', reason: error.message, output, work: work ?? (await sandbox.snapshot(step.name)) };
  }
}

function valuesOf({ workflow, journal }: Run): TemplateValues {
  const outputs = [...journal.state.steps.values()].map(
    ({ name, output }) => [`steps.${name}.output`, output] as const,
  );
  return new Map([...Object.entries(workflow.vars), ...outputs]);
}
