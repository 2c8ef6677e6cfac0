import { type RunState, type StepState, isDone } from '../journal/state.js';
import { ancestorsOf } from '../schema/dependencies.js';

interface ScheduleRules {
  maxConcurrency: number;
  continueOnFailure: boolean;
  /** Steps beside which no other may run. */
  alone?: ReadonlySet<string>;
}

type Progress = Pick<RunState, 'steps' | 'stop' | 'rejections'>;

/** What the runner is to do now. */
type Decision =
  | { skip: string; reason: string }
  | { rewind: true }
  | { start: string[]; /** Why the running steps are to be cancelled, if they are. */ cancel: string | null }
  | { end: 'completed' | 'failed' | 'parked'; reason: string | null };

/** It goes by the journal alone, so a resumed run decides as an unbroken one would have. */
export function decide(rules: ScheduleRules, state: Progress, running: ReadonlySet<string>): Decision {
  const steps = [...state.steps.values()];
  const waiting = steps.filter(
    ({ name, status }) => (status === 'pending' || status === 'running') && !running.has(name),
  );
  const failures = steps.filter(({ status }) => status === 'failed');
  const failed = failures.find(({ always }) => !always) ?? failures[0];
  const parked = steps.find(({ status }) => status === 'parked');
  const cancel = failed && !rules.continueOnFailure ? `The step ${failed.name} failed.` : null;

  const halt = cancel ?? state.stop?.reason;
  for (const step of waiting.filter(({ always }) => !always)) {
    const { name } = step;
    const lost = lostBefore(step, state);
    if (halt !== undefined) return { skip: name, reason: halt };
    if (failed && state.rejections.length > 0) return { skip: name, reason: `The step ${failed.name} failed.` };
    if (lost !== undefined) return { skip: name, reason: `It depends on ${lost}, which did not complete.` };
  }
  if (state.rejections.length > 0 && halt === undefined && !failed) {
    return running.size === 0 ? { rewind: true } : { start: [], cancel };
  }
  const isHalted = halt !== undefined;
  const ready = parked && !isHalted ? [] : waiting.filter((step) => isReady(step, state, isHalted));
  if (running.size + ready.length > 0) {
    return {
      start: admit(
        rules,
        ready.map(({ name }) => name),
        running,
      ),
      cancel,
    };
  }
  return ending(state, failed, isHalted ? undefined : parked);
}

function ending({ stop }: Progress, failed: StepState | undefined, parked: StepState | undefined): Decision {
  if (parked) return { end: 'parked', reason: `The step ${parked.name} needs a person: ${parked.reason}` };
  if (failed && stop?.step !== null)
    return { end: 'failed', reason: `The step ${failed.name} failed: ${failed.reason?.split('\n', 1)[0]}` };
  return { end: stop?.status ?? 'completed', reason: stop?.reason ?? null };
}

/** A step that this one needs, and that will not get done. An `always` step between the two does not make up for it. */
function lostBefore(step: StepState, { steps }: Progress): string | undefined {
  const hasAlways = step.dependsOn.some((name) => steps.get(name)?.always);
  return (hasAlways ? ancestorsOf(step, [...steps.values()]) : step.dependsOn).find((name) => {
    const other = steps.get(name);
    return other && ['failed', 'skipped'].includes(other.status) && !isDone(other);
  });
}

/** An `always` step waits until the steps before it have ended in any way. In a halted run, a parked one has. */
function isReady(step: StepState, { steps }: Progress, isHalted: boolean): boolean {
  const named = (names: readonly string[]): StepState[] => names.flatMap((name) => steps.get(name) ?? []);
  if (!step.always) return named(step.dependsOn).every(isDone);
  const ended = ['completed', 'failed', 'skipped', ...(isHalted ? ['parked'] : [])];
  return named(ancestorsOf(step, [...steps.values()])).every(({ status }) => ended.includes(status));
}

/** In order, so that a step which has to run alone is not kept waiting by later ones. */
function admit(
  { maxConcurrency, alone }: ScheduleRules,
  ready: readonly string[],
  running: ReadonlySet<string>,
): string[] {
  const active = [...running];
  for (const name of ready) {
    const clashes = active.length > 0 && [...active, name].some((each) => alone?.has(each));
    if (clashes || active.length >= maxConcurrency) break;
    active.push(name);
  }
  return active.slice(running.size);
}
