import {
  CHECKS,
  type Checks,
  type Dismissal,
  type LensMemory,
  type Memory,
  type Remembered,
  decodeMemory,
  encodeMemory,
} from '../../review/index.js';
import type { StoredMemory } from '../comments/comment-format.js';
import { LENS_ROOM } from './stored-memories.js';

/** What one run was told and has learnt. Other runs write to the same comments meanwhile, so it merges with theirs. */
export class PullMemory implements Memory {
  readonly #kept = new Map<string, LensMemory>();

  constructor(
    readonly earlier: ReadonlyMap<string, LensMemory> = new Map(),
    readonly dismissals: readonly Dismissal[] = [],
  ) {}

  keep(lens: string, memory: LensMemory): void {
    this.#kept.set(lens, memory);
  }

  /** The lenses whose models have raised a blocker that was not known when this run began. */
  get withNews(): string[] {
    return [...this.#kept].flatMap(([lens, kept]) => (this.#news(lens, kept).length > 0 ? [lens] : []));
  }

  /** The blockers that another run has put in `now` since this one began, and that this one did not find. */
  missed(lens: string, now: LensMemory | null | undefined): Remembered[] {
    return notIn(this.#kept.get(lens), this.#news(lens, now));
  }

  /** What the tests and the linters showed in another run on the same commit, if this run did not check that. */
  missedChecks(lens: string, now: LensMemory | null | undefined): Checks {
    const kept = this.#kept.get(lens);
    const missed = CHECKS.filter((key) => kept && !kept[key] && now?.[key]?.head === kept.head);
    return Object.fromEntries(missed.map((key) => [key, now?.[key]]));
  }

  /** For a run that has the last word: its own memory, with what it missed. */
  updated(lens: string, stored: StoredMemory | undefined): StoredMemory | undefined {
    const kept = this.#kept.get(lens);
    if (!kept) return stored;
    const now = stored && decodeMemory(stored.data);
    return next(lens, stored, { ...withBlockers(kept, this.missed(lens, now)), ...this.missedChecks(lens, now) });
  }

  /** For a run that was cut short or superseded: what is stored, with its new blockers. Null if that adds nothing. */
  rescued(lens: string, stored: StoredMemory | undefined): StoredMemory | null {
    const kept = this.#kept.get(lens);
    const now = stored && decodeMemory(stored.data);
    const news = notIn(now, this.#news(lens, kept));
    if (!kept || news.length === 0) return null;
    return next(lens, stored, now ? withBlockers(now, news) : kept);
  }

  /** Older blockers are left out, or one run would bring back what another has seen fixed. */
  #news(lens: string, memory: LensMemory | null | undefined): Remembered[] {
    return notIn(this.earlier.get(lens), blockersOf(memory));
  }
}

function blockersOf(memory: LensMemory | null | undefined): Remembered[] {
  return memory?.findings.filter(({ finding }) => finding.severity === 'blocker') ?? [];
}

function notIn(memory: LensMemory | null | undefined, blockers: readonly Remembered[]): Remembered[] {
  const known = new Set(blockersOf(memory).map(({ finding }) => finding.id));
  return blockers.filter(({ finding }) => !known.has(finding.id));
}

function withBlockers(memory: LensMemory, blockers: readonly Remembered[]): LensMemory {
  const { reviewed } = memory;
  const others = memory.findings.filter((old) => blockers.every(({ finding }) => finding.id !== old.finding.id));
  // A blocker from other commits has yet to be accounted for, so the round can no longer stand in for a model.
  const sameChange = blockers.every(({ seenAt }) => seenAt.head === reviewed?.head && seenAt.base === reviewed.base);
  return {
    ...memory,
    reviewed: reviewed && { ...reviewed, key: sameChange ? reviewed.key : null },
    findings: [...others, ...blockers],
  };
}

function next(lens: string, stored: StoredMemory | undefined, memory: LensMemory): StoredMemory {
  return { lens, serial: (stored?.serial ?? 0) + 1, data: encodeMemory(memory, LENS_ROOM) };
}
