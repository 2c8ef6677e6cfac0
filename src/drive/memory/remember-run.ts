import { plural } from '../../system/index.js';
import type { JournalEntry } from '../journal/entries.js';
import { type Journal, readJournal } from '../journal/journal.js';
import { openQuestion } from '../journal/question.js';
import type { RunState } from '../journal/state.js';
import type { DriveProject } from '../project/project.js';
import { LEASE_MS, withClaims, withoutClaimsOf } from './claims.js';
import { type Draft, MOST_KEPT, type Memory, isSameRun, nameOf } from './format.js';
import { type StoppedRun, draftsOf, recordOf } from './record-run.js';
import { MemoryStore } from './store.js';

/** Once a run has ended or parked: stores its record and its agents' drafts, and settles its claims. Once for each stop. */
export async function rememberRun(project: DriveProject, id: string, journal: Journal): Promise<void> {
  const { state } = journal;
  const { memory: own, status } = state;
  const stop = [status, state.pauses.parks, state.retries.count, state.cancelledBy !== null].join(' ');
  if (!own || own.remembered === stop || status === 'running' || status === 'interrupted') return;
  const entries: JournalEntry[] = [];
  await readJournal(project.runs.dirOf(id), (_, entry) => entries.push(entry));
  const store = await MemoryStore.ofRun(project, id);
  const { drafts } = await store.update((memory) => withStop(memory, { id, state, entries }, Date.now()));
  const proposed = draftsOf({ id, state, entries }).filter((draft) => drafts.some((each) => each.id === draft.id));
  await journal.append({ type: 'remembered', stop });
  if (proposed.length === 0) return;
  const text = `Agents have proposed ${plural(proposed.length, 'note')} for later runs. To read and accept: review-swarm drive memory`;
  project.onProgress({ kind: 'notice', text });
}

export function withStop(memory: Memory, stopped: StoppedRun, now: number): Memory {
  const { id, state } = stopped;
  const run = nameOf(id, state);
  // Another machine has taken the run further than this copy of it.
  if (memory.runs.some((record) => isSameRun(record, run) && record.at > state.at)) return memory;
  const released = withoutClaimsOf(memory, run);
  if (state.memory?.isDuplicate) return released;
  const runs = [...memory.runs.filter((record) => !isSameRun(record, run)), recordOf(stopped)].slice(-MOST_KEPT.runs);
  const recorded = withDrafts({ ...released, runs }, draftsOf(stopped));
  const tasks = state.memory?.claims ?? [];
  if (state.status === 'completed') return withClaims(recorded, run, tasks, { now, status: 'completed', until: null });
  if (state.status !== 'parked') return recorded;
  return withClaims(recorded, run, tasks, { now, status: 'parked', until: endOfWait(state) });
}

function endOfWait(state: RunState): number {
  const expiresAt = openQuestion(state)?.expiresAt;
  return expiresAt ? Date.parse(expiresAt) : state.pauses.parkedAt + LEASE_MS.parked;
}

function withDrafts(memory: Memory, proposed: readonly Draft[]): Memory {
  const known = new Set([...memory.rejected, ...[...memory.drafts, ...memory.notes].map(({ id }) => id)]);
  const drafts = [...memory.drafts, ...proposed.filter(({ id }) => !known.has(id))];
  return { ...memory, drafts: drafts.slice(-MOST_KEPT.drafts) };
}
