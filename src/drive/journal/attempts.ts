import type { AttemptOutcome, AttemptSpan, RunReport, StepDescription } from '../../report/index.js';
import type { JournalEntry } from './entries.js';
import { currentItem } from './items.js';
import type { RunState, StepState } from './state.js';

/** `commits` are the one that it built on and the one that holds what it did. */
export type TrackedAttempt = AttemptSpan & { commits?: { start: string; work: string } };

interface AttemptTracker {
  /** Takes each entry of the journal in order, with the state after it. */
  see: (state: RunState, entry: JournalEntry) => void;
  /** An attempt that has not ended is shown up to the report's duration. */
  attempts: (report: RunReport) => TrackedAttempt[];
  /** By step. A run from an earlier release has none. */
  descriptions: ReadonlyMap<string, StepDescription>;
}

/** Works out when each attempt began, what it did and how it ended, which a run's state does not keep. */
export function trackAttempts(): AttemptTracker {
  const all: TrackedAttempt[] = [];
  const open = new Map<string, { attempt: TrackedAttempt; failures: number }>();
  const descriptions = new Map<string, StepDescription>();
  return {
    descriptions,
    see({ steps, durationMs }, entry) {
      if (entry.type === 'described') for (const step of entry.steps) descriptions.set(step.name, step);
      const about = 'step' in entry && all.findLast(({ step }) => step === entry.step);
      if (about) Object.assign(about, factsIn(entry, about));

      for (const step of steps.values()) {
        const begun = open.get(step.name);
        const isOpen = step.status === 'running' && step.open;
        if (isOpen && !begun) {
          const times = { startMs: durationMs, endMs: durationMs };
          const item = currentItem(step)?.index;
          const attempt = {
            step: step.name,
            number: step.attempts,
            item,
            ...times,
            outcome: step.status,
            reason: null,
          };
          all.push(attempt);
          open.set(step.name, { attempt, failures: step.failures });
        }
        if (isOpen || !begun) continue;
        const outcome = entry.type === 'item-ended' ? entry.status : outcomeOf(step, begun.failures);
        const reason = outcome === 'interrupted' ? null : (step.reason ?? begun.attempt.reason);
        Object.assign(begun.attempt, { endMs: durationMs, outcome, reason });
        open.delete(step.name);
      }
    },
    attempts({ status, durationMs: endMs }) {
      const outcome = status === 'running' ? status : 'interrupted';
      return all.map((attempt) => (attempt.outcome === 'running' ? { ...attempt, endMs, outcome } : attempt));
    },
  };
}

/** What an entry says about the latest attempt of its step. */
function factsIn(entry: JournalEntry, { commits, outcome }: TrackedAttempt): Partial<TrackedAttempt> {
  if (entry.type === 'answered') return { answer: { by: entry.by, text: entry.answer } };
  if (outcome !== 'running') return {};
  return {
    ...(entry.type === 'attempted' && { ran: entry.ran }),
    ...(entry.type === 'step-rejected' && { reason: entry.feedback.replace(SENT_BACK, '') || null }),
    ...(entry.type === 'item-ended' && { reason: entry.reason ?? null }),
    ...('output' in entry && { output: entry.output }),
    ...('work' in entry && !commits && { commits: { start: entry.start, work: entry.work } }),
  };
}

/** The attempt's outcome says this already. */
const SENT_BACK = /^The step \S+ sent the work back\. /;

function outcomeOf({ status, open, failures }: StepState, failuresBefore: number): AttemptOutcome {
  if (failures > failuresBefore) return 'failed';
  if (status !== 'pending') return status;
  return open ? 'interrupted' : 'sent back';
}
