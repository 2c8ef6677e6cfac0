import { Interrupted } from '../../system/index.js';

/** Resolves to how long to wait before another try, or to null when there is nothing more to do. It never rejects. */
type Work = (id: string, turn: { tries: number; signal: AbortSignal }) => Promise<number | null>;

interface Active {
  stop: AbortController;
  done: Promise<void>;
}

/** Works on a few ids at once, in the order in which they came, and never on one id twice at once. */
export class Queue {
  /** Each id, with the tries that it has had. */
  readonly #waiting = new Map<string, number>();
  readonly #resting = new Map<string, NodeJS.Timeout>();
  readonly #active = new Map<string, Active>();
  #isOpen = false;

  constructor(
    private readonly concurrency: number,
    private readonly work: Work,
  ) {}

  /** How many wait for a turn, now or after a rest. */
  get length(): number {
    return this.#waiting.size + this.#resting.size;
  }

  placeOf(id: string): 'waiting' | 'resting' | 'active' | null {
    if (this.#waiting.has(id)) return 'waiting';
    if (this.#resting.has(id)) return 'resting';
    return this.#active.has(id) ? 'active' : null;
  }

  open(): void {
    this.#isOpen = true;
    this.#startSome();
  }

  add(id: string, tries = 0): void {
    this.withdraw(id);
    this.#waiting.set(id, tries);
    this.#startSome();
  }

  /** Work that is under way goes on. */
  withdraw(id: string): void {
    clearTimeout(this.#resting.get(id));
    this.#resting.delete(id);
    this.#waiting.delete(id);
  }

  /** Also ends the work that is under way, and waits for that. */
  async interrupt(id: string): Promise<void> {
    this.withdraw(id);
    const active = this.#active.get(id);
    active?.stop.abort(new Interrupted());
    await active?.done;
  }

  async close(): Promise<void> {
    this.#isOpen = false;
    await Promise.all([...this.#resting.keys(), ...this.#active.keys()].map((id) => this.interrupt(id)));
  }

  #startSome(): void {
    for (const [id, tries] of this.#waiting) {
      if (!this.#isOpen || this.#active.size >= this.concurrency) return;
      if (this.#active.has(id)) continue;
      this.#waiting.delete(id);
      const stop = new AbortController();
      this.#active.set(id, { stop, done: this.#take(id, tries + 1, stop.signal) });
    }
  }

  async #take(id: string, tries: number, signal: AbortSignal): Promise<void> {
    const restMs = await this.work(id, { tries, signal });
    this.#active.delete(id);
    if (restMs !== null && !signal.aborted && !this.#waiting.has(id))
      this.#resting.set(
        id,
        setTimeout(() => this.add(id, tries), restMs),
      );
    this.#startSome();
  }
}
