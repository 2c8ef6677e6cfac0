import { RequestRejected } from './diagnose.js';

/** Parts of a request that some servers reject. Each is sent until a rejection matches its pattern. */
export class OptionalParts<Part extends string> {
  readonly #kept: Map<Part, RegExp>;

  constructor(patterns: readonly (readonly [Part, RegExp])[]) {
    this.#kept = new Map(patterns);
  }

  has(part: Part): boolean {
    return this.#kept.has(part);
  }

  /** Runs `request`, and again without each part that the server rejects. */
  async negotiate<T>(request: () => Promise<T>, onDrop?: (part: Part, detail: string) => void): Promise<T> {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof RequestRejected)) throw error;
      const part = [...this.#kept].find(([, pattern]) => pattern.test(error.detail))?.[0];
      if (part === undefined) throw error;
      this.#kept.delete(part);
      onDrop?.(part, error.detail);
      return this.negotiate(request, onDrop);
    }
  }
}
