import {
  CHECKS,
  type Checked,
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

type CheckKey = keyof Checks;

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

  /** The lenses with a blocker, or with tests or linters that stop the change, that was not known when this run began. */
  get withNews(): string[] {
    const hasNews = (lens: string, kept: LensMemory): boolean =>
      this.#news(lens, kept).length + this.#newStops(lens, kept).length > 0;
    return [...this.#kept].flatMap(([lens, kept]) => (hasNews(lens, kept) ? [lens] : []));
  }

  /** The blockers that another run has put in `now` since this one began, and that this one did not find. */
  missed(lens: string, now: LensMemory | null | undefined): Remembered[] {
    return notIn(this.#kept.get(lens), this.#news(lens, now));
  }

  /** What the tests and the linters showed in another run on the same commit, if this run has nothing newer. */
  missedChecks(lens: string, now: LensMemory | null | undefined): Checks {
    const kept = this.#kept.get(lens);
    const isMissed = (key: CheckKey): boolean =>
      !kept?.[key] || (this.#isAsBefore(lens, kept, key) && !this.#isAsBefore(lens, now, key));
    const missed = CHECKS.filter((key) => kept && now?.[key]?.head === kept.head && isMissed(key));
    return checksOf(now, missed);
  }

  /** For a run that has the last word: its own memory, with what it missed. */
  updated(lens: string, stored: StoredMemory | undefined): StoredMemory | undefined {
    const kept = this.#kept.get(lens);
    if (!kept) return stored;
    const now = stored && decodeMemory(stored.data);
    return next(lens, stored, { ...withBlockers(kept, this.missed(lens, now)), ...this.missedChecks(lens, now) });
  }

  /** For a run that was cut short or superseded: what is stored, with its new blockers. Null if that adds nothing. */
  rescued(lens: string, stored: StoredMemory | undefined, pushed = false): StoredMemory | null {
    const kept = this.#kept.get(lens);
    const now = stored && decodeMemory(stored.data);
    const news = notIn(now, this.#news(lens, kept));
    // A check holds for its own commit alone, and what a newer run has checked for itself stays.
    const stops = pushed
      ? []
      : this.#newStops(lens, kept).filter((key) => !now?.[key] || this.#isAsBefore(lens, now, key));
    if (!kept || news.length + stops.length === 0) return null;
    return next(lens, stored, now ? { ...withBlockers(now, news), ...checksOf(kept, stops) } : kept);
  }

  #newStops(lens: string, memory: LensMemory | undefined): CheckKey[] {
    return CHECKS.filter((key) => stopsIn(memory?.[key]).length > 0 && !this.#isAsBefore(lens, memory, key));
  }

  /** Whether a check is for the same commits, and stops them for the same causes, as when this run began. */
  #isAsBefore(lens: string, memory: LensMemory | null | undefined, key: CheckKey): boolean {
    const outcomeOf = (checked?: Checked): string => JSON.stringify([checked?.base, checked?.head, stopsIn(checked)]);
    return outcomeOf(memory?.[key]) === outcomeOf(this.earlier.get(lens)?.[key]);
  }

  /** Older blockers are left out, or one run would bring back what another has seen fixed. */
  #news(lens: string, memory: LensMemory | null | undefined): Remembered[] {
    return notIn(this.earlier.get(lens), blockersOf(memory));
  }
}

function checksOf(memory: LensMemory | null | undefined, keys: readonly CheckKey[]): Checks {
  return Object.fromEntries(keys.map((key) => [key, memory?.[key]]));
}

/** The ids of a check's blockers, and a mark for each of its errors, whose words may have been shortened. */
export function stopsIn(checked: Checked | undefined): string[] {
  const { findings = [], errors = [] } = checked ?? {};
  return [
    ...findings.filter(({ severity }) => severity === 'blocker').map(({ id }) => id),
    ...errors.map(() => 'error'),
  ];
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
