import { EventEmitter, once } from 'node:events';

/** Locks by name, and waits for a condition, among the tasks of one process. A wait rejects when its signal aborts. */
export class KeyedLock {
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #taken = new Set<string>();

  /** Runs `work` when no other work with this key is running. */
  async take<T>(key: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    while (this.#taken.has(key)) await this.#next(signal);
    signal.throwIfAborted();
    this.#taken.add(key);
    try {
      return await work();
    } finally {
      this.#taken.delete(key);
      this.changed();
    }
  }

  /** Whoever may have made `condition` true calls `changed`. */
  async until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    while (!condition()) await this.#next(signal);
  }

  changed(): void {
    this.#events.emit('change');
  }

  async #next(signal: AbortSignal): Promise<void> {
    await once(this.#events, 'change', { signal }).catch(() => signal.throwIfAborted());
  }
}
