import { applyPause } from './apply-pause.js';
import { applyStepEntry } from './apply-step-entry.js';
import { type DatedEntry, isPauseEntry } from './entries.js';
import { applyMemoryEntry, isMemoryEntry } from './memory-entries.js';
import { retried, rewind } from './start-over.js';
import { type RunState, isDone, mapSteps, withoutRunningSteps } from './state.js';

/** The time before one of these was spent waiting, and not working. */
const AFTER_A_STOP = new Set(['resumed', 'answered', 'cancelled', 'expired', 'retried']);

export function applyEntry(before: RunState, entry: DatedEntry): RunState {
  if (isPauseEntry(entry)) return applyPause(before, entry);
  if (isMemoryEntry(entry)) return { ...before, memory: applyMemoryEntry(before.memory, entry) };
  const elapsed = AFTER_A_STOP.has(entry.type) ? 0 : Math.max(0, entry.at - before.at);
  const timed = mapSteps(before, (step) =>
    step.status === 'running' ? { durationMs: step.durationMs + elapsed } : null,
  );
  const state = { ...timed, at: entry.at, durationMs: before.durationMs + elapsed };
  switch (entry.type) {
    case 'started':
      throw new Error('A run starts only once.');
    case 'resumed': {
      const pauses = { ...state.pauses, woken: false };
      return { ...withoutRunningSteps(state), status: 'running', reason: null, isolation: entry.isolation, pauses };
    }
    case 'ended': {
      if (entry.status === 'failed') return failedRun(state, entry.reason);
      const { pauses: was } = state;
      const pauses = entry.status === 'parked' ? { ...was, parks: was.parks + 1, parkedAt: entry.at } : was;
      return {
        ...withoutRunningSteps(state),
        status: entry.status,
        reason: entry.reason,
        byFault: entry.byFault,
        pauses,
      };
    }
    case 'cancelled': {
      const said = `The run was cancelled by ${entry.by}${entry.reason === null ? '.' : `: ${entry.reason}`}`;
      const reason = state.status === 'failed' ? `${said}\nIt had failed before that. ${state.reason}` : said;
      return { ...failedRun(skipTheRest(state, 'The run was cancelled.'), reason), cancelledBy: entry.by };
    }
    case 'expired': {
      const reason = `Question ${state.pauses.parks} expired: nobody answered it in time (\`answerWithinMs\`).`;
      return failedRun(skipTheRest(state, 'The run ended before it.'), reason);
    }
    case 'retried':
      return retried(state, entry);
    case 'taken-over':
      return { ...state, startedAt: entry.startedAt };
    case 'rewound':
      return rewind(state);
    case 'described': {
      const budget = entry.budget === null ? null : { written: entry.budget, limit: entry.budget };
      return { ...state, isDescribed: true, spending: { ...state.spending, budget } };
    }
    case 'image-built':
      return { ...state, images: [...state.images, { tag: entry.tag, id: entry.id }] };
    case 'halted':
      return { ...state, stop: { status: 'failed', reason: entry.reason, step: null } };
    default:
      return applyStepEntry(state, entry);
  }
}

/** What failed attempts left is dropped. The guard may have refused it, and a failed run's commits may be pushed. */
function failedRun(state: RunState, reason: string | null): RunState {
  const dropped = mapSteps(withoutRunningSteps(state), (step) =>
    isDone(step) || step.status === 'parked' ? null : { work: step.start },
  );
  return { ...dropped, status: 'failed', reason, pauses: { ...state.pauses, woken: false, conflict: null } };
}

/** A parked step stays parked, so that a retry asks its question again. */
function skipTheRest(state: RunState, reason: string): RunState {
  return mapSteps(state, ({ status }) =>
    status === 'pending' || status === 'running' ? { status: 'skipped', reason, open: false } : null,
  );
}
