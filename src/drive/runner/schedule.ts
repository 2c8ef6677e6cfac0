import type { RunState, StepState } from '../journal/state.js';

interface ScheduleRules {
  maxConcurrency: number;
  continueOnFailure: boolean;
  /** Steps beside which no other may run. */
  alone?: ReadonlySet<string>;
}

/** What the runner is to do now. */
type Decision =
  | { skip: string; reason: string }
  | { rewind: true }
  | { start: string[]; /** Why the running steps are to be cancelled, if they are. */ cancel: string | null }
  | { end: 'completed' | 'failed' | 'parked'; reason: string | null };

/** It goes by the journal alone, so a resumed run decides as an unbroken one would have. */
export function decide(
  rules: ScheduleRules,
  state: Pick<RunState, 'steps' | 'stop' | 'rejections'>,
  running: ReadonlySet<string>,
): Decision {
  const steps = [...state.steps.values()];
  const statusOf = (name: string): StepState['status'] | undefined => state.steps.get(name)?.status;
  const waiting = steps.filter(
    ({ name, status }) => (status === 'pending' || status === 'running') && !running.has(name),
  );
  const failed = steps.find(({ status }) => status === 'failed');
  const parked = steps.find(({ status }) => status === 'parked');
  const cancel = failed && !rules.continueOnFailure ? `The step ${failed.name} failed.` : null;

  const halt = cancel ?? state.stop?.reason;
  for (const { name, dependsOn } of waiting) {
    const lost = dependsOn.find((other) => statusOf(other) === 'failed' || statusOf(other) === 'skipped');
    if (halt !== undefined) return { skip: name, reason: halt };
    if (failed && state.rejections.length > 0) return { skip: name, reason: `The step ${failed.name} failed.` };
    if (lost !== undefined) return { skip: name, reason: `It depends on ${lost}, which did not complete.` };
  }
  if (state.rejections.length > 0 && halt === undefined && !failed) {
    return running.size === 0 ? { rewind: true } : { start: [], cancel };
  }
  const ready = parked
    ? []
    : waiting.filter(({ dependsOn }) => dependsOn.every((other) => statusOf(other) === 'completed'));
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
  if (parked && halt === undefined)
    return { end: 'parked', reason: `The step ${parked.name} needs a person: ${parked.reason}` };
  if (failed) return { end: 'failed', reason: `The step ${failed.name} failed: ${failed.reason?.split('\n', 1)[0]}` };
  return { end: state.stop?.status ?? 'completed', reason: state.stop?.reason ?? null };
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
