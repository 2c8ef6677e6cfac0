import type { Log, Shell } from '../sandbox/sandbox.js';
import type { CacheScope } from './build-cache.js';
import { type Planned, planPreparations } from './plan-preparations.js';
import { preparationKey } from './preparation-key.js';
import type { PrepareContext, PrepareTarget } from './prepare-context.js';
import { missingProduct, removeChangedProducts, runPreparation, stampProducts } from './run-preparation.js';

export interface PrepareOptions {
  log: Log;
  signal: AbortSignal;
  /** Null once a step has run in the workspace: from then on it neither reads nor fills the cache. */
  cache: CacheScope | null;
  /** Called when a preparation no longer counts as done, before it runs. */
  beforeRunning?: () => Promise<void>;
}

/** Keeps one sandbox prepared. */
export class Preparer {
  readonly #logged = new Set<Planned>();

  private constructor(
    private readonly context: PrepareContext,
    private readonly target: PrepareTarget,
    private readonly planned: readonly Planned[],
    /** With what the preparations export. */
    readonly shell: Shell,
  ) {}

  static async open(
    context: PrepareContext,
    target: PrepareTarget,
    bare: Shell,
    { prepare, signal }: { prepare: readonly string[]; signal: AbortSignal },
  ): Promise<Preparer> {
    const { planned, shell } = await planPreparations(context, bare, prepare, signal);
    return new Preparer(context, target, planned, shell);
  }

  /** Whether any preparation has yet to run here, or its inputs or products have changed since. */
  async isStale(): Promise<boolean> {
    for (const each of this.planned) if ((await this.#staleKey(each)) !== null) return true;
    return false;
  }

  /** Runs, in order, the preparations that are stale. */
  async run(options: PrepareOptions): Promise<void> {
    if (!(await this.isStale())) return;
    const { done } = this.target;
    await this.target.preparing(async () => {
      for (const each of this.planned) {
        const key = await this.#staleKey(each);
        if (key === null) continue;
        const { name } = each.preparation;
        const stamps = done.get(name)?.products;
        if (stamps) await removeChangedProducts(each, stamps, options.signal);
        done.delete(name);
        await options.beforeRunning?.();
        await this.#make(each, key, options).finally(() => this.target.touch());
        done.set(name, { key, products: null });
      }
    });
    // Noted last, since a preparation may change its own inputs, or the inputs and products of an earlier one.
    for (const each of this.planned) {
      const key = await preparationKey(this.context, this.target, each.preparation);
      done.set(each.preparation.name, { key, products: await stampProducts(each) });
    }
  }

  /** Names the preparations that the step finds done, unless it was just told that they ran. */
  logReady(log: Log, all = false): void {
    for (const each of this.planned) {
      if (all || !this.#logged.has(each)) log(`prepare ${each.preparation.name}: ready\n`);
    }
  }

  async #staleKey(each: Planned): Promise<string | null> {
    const key = await preparationKey(this.context, this.target, each.preparation);
    const done = this.target.done.get(each.preparation.name);
    return done?.key === key && done.products === (await stampProducts(each)) ? null : key;
  }

  async #make(each: Planned, key: string, { log, signal, cache }: PrepareOptions): Promise<void> {
    const { name, inputs, work } = each.preparation;
    const say = (text: string): void => log(`prepare ${name}: ${text}\n`);
    const build = (): Promise<void> => {
      say('run');
      return runPreparation(this.context, each, log, signal);
    };
    this.#logged.add(each);
    // What an action makes, such as an image, is not in the sandbox.
    if (cache === null || inputs.length === 0 || 'action' in work) return build();
    const isComplete = async (): Promise<boolean> => (await missingProduct(each)) === null;
    return this.context.cache.provide({ key, scope: cache, dir: this.target.dir, build, isComplete, say, signal });
  }
}
