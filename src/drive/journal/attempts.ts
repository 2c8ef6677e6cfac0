import type { AttemptOutcome, AttemptSpan, RunReport } from '../../report/index.js';
import type { RunState, StepState } from './state.js';

interface AttemptTracker {
  /** Takes the state after each entry of the journal, in order. */
  see: (state: RunState) => void;
  /** An attempt that has not ended is shown up to the report's duration. */
  attempts: (report: RunReport) => AttemptSpan[];
}

/** Works out when each attempt began and how it ended, which a run's state does not keep. */
export function trackAttempts(): AttemptTracker {
  const ended: AttemptSpan[] = [];
  const open = new Map<string, { number: number; startMs: number; failures: number }>();
  return {
    see({ steps, durationMs }) {
      for (const step of steps.values()) {
        const begun = open.get(step.name);
        const isOpen = step.status === 'running' && step.open;
        if (isOpen && !begun)
          open.set(step.name, { number: step.attempts, startMs: durationMs, failures: step.failures });
        if (isOpen || !begun) continue;
        const outcome = outcomeOf(step, begun.failures);
        const reason = outcome === 'interrupted' ? null : step.reason;
        ended.push({
          step: step.name,
          number: begun.number,
          startMs: begun.startMs,
          endMs: durationMs,
          outcome,
          reason,
        });
        open.delete(step.name);
      }
    },
    attempts({ status, durationMs: endMs }) {
      const outcome = status === 'running' ? status : 'interrupted';
      return [
        ...ended,
        ...[...open].map(([step, { number, startMs }]): AttemptSpan => ({
          step,
          number,
          startMs,
          endMs,
          outcome,
          reason: null,
        })),
      ];
    },
  };
}

function outcomeOf({ status, open, failures }: StepState, failuresBefore: number): AttemptOutcome {
  if (failures > failuresBefore) return 'failed';
  if (status !== 'pending') return status;
  return open ? 'interrupted' : 'sent back';
}
