import { resolve } from 'node:path';
import { type Log, type Shell, withVariables } from '../shell.js';
import { Workspace } from '../workspace.js';
import type { CacheScope } from './build-cache.js';
import { preparationKey } from './preparation-key.js';
import type { PlannedPreparation, PrepareContext } from './preparation.js';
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
  readonly #logged = new Set<PlannedPreparation>();

  private constructor(
    private readonly context: PrepareContext,
    private readonly workspace: Workspace,
    private readonly planned: readonly PlannedPreparation[],
    /** Has the variables that the preparations export. */
    readonly shell: Shell,
  ) {}

  static async open(
    context: PrepareContext,
    workspace: Workspace,
    bare: Shell,
    { prepare, signal }: { prepare: readonly string[]; signal: AbortSignal },
  ): Promise<Preparer> {
    const { planned, shell } = await planPreparations(context, bare, prepare, signal);
    return new Preparer(context, workspace, planned, shell);
  }

  /** Whether any preparation has yet to run here, or its inputs or products have changed since. */
  async isStale(): Promise<boolean> {
    for (const each of this.planned) if ((await this.#staleKey(each)) !== null) return true;
    return false;
  }

  /** Runs, in order, the preparations that are stale. */
  async run(options: PrepareOptions): Promise<void> {
    if (!(await this.isStale())) return;
    const { done } = this.workspace;
    await this.workspace.preparing(async () => {
      for (const each of this.planned) {
        const key = await this.#staleKey(each);
        if (key === null) continue;
        const { name } = each.preparation;
        const stamps = done.get(name)?.products;
        if (stamps) await removeChangedProducts(each, stamps, options.signal);
        done.delete(name);
        await options.beforeRunning?.();
        await this.#make(each, key, options).finally(() => this.workspace.touch());
        done.set(name, { key, products: null });
      }
    });
    // Noted last, since a preparation may change its own inputs, or the inputs and products of an earlier one.
    for (const each of this.planned) {
      const key = await preparationKey(this.context, this.workspace, each.preparation);
      done.set(each.preparation.name, { key, products: await stampProducts(each) });
    }
  }

  /** Logs `ready` for the preparations that were done before this sandbox was opened, or for `all`. */
  logReady(log: Log, all = false): void {
    for (const each of this.planned) {
      if (all || !this.#logged.has(each)) log(`prepare ${each.preparation.name}: ready\n`);
    }
  }

  /** The preparation's key if it has to run, or null if it is up to date. */
  async #staleKey(each: PlannedPreparation): Promise<string | null> {
    const key = await preparationKey(this.context, this.workspace, each.preparation);
    const done = this.workspace.done.get(each.preparation.name);
    return done?.key === key && done.products === (await stampProducts(each)) ? null : key;
  }

  async #make(each: PlannedPreparation, key: string, { log, signal, cache }: PrepareOptions): Promise<void> {
    const { name, inputs, work, warmsCache } = each.preparation;
    const say = (text: string): void => log(`prepare ${name}: ${text}\n`);
    const build = (): Promise<void> => {
      say('run');
      return runPreparation(this.context, each, log, signal);
    };
    this.#logged.add(each);
    const isComplete = async (): Promise<boolean> => (await missingProduct(each)) === null;
    const request = { key, scope: cache ?? 'run', dir: this.workspace.dir, build, isComplete, say, signal };
    if (warmsCache && cache !== 'repository') {
      if (cache === null || !(await this.context.cache.restore(request))) say('skipped');
      return;
    }
    // What an action makes, such as an image, is not in the sandbox.
    if (cache === null || inputs.length === 0 || 'action' in work) return build();
    return this.context.cache.provide(request);
  }
}

/** Works out the exports and products of the preparations in `names`. The `shell` that it returns has every export. */
async function planPreparations(
  { preparations, hooks, setting }: PrepareContext,
  bare: Shell,
  names: readonly string[],
  signal: AbortSignal,
): Promise<{ planned: PlannedPreparation[]; shell: Shell }> {
  const known = new Map(Object.entries({ ...setting.variables, BUILD_DIR: bare.buildDir, PWD: bare.workspace }));
  const expand = async (text: string): Promise<string> => {
    for (const name of variablesIn(text).filter((each) => !known.has(each))) {
      // Such as PATH and HOME, which only the sandbox knows.
      known.set(name, (await bare.exec(['printenv', name], { signal })).stdout.replace(/\n$/, ''));
    }
    return hooks.fillText(expandVariables(text, known));
  };

  const planned: PlannedPreparation[] = [];
  const exported: Record<string, string> = {};
  for (const preparation of preparations.filter(({ name }) => names.includes(name))) {
    const shell = withVariables(bare, { ...exported });
    for (const [name, text] of Object.entries(preparation.exports))
      known.set(name, (exported[name] = await expand(text)));
    const products = [];
    for (const written of preparation.produces) {
      products.push({ written, path: resolve(bare.workspace, await expand(written)) });
    }
    planned.push({ preparation, shell, products });
  }
  return { planned, shell: withVariables(bare, exported) };
}

const VARIABLE = /\$(?:(\w+)|\{(\w+)\})/g;

function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].map(([, bare, braced]) => bare ?? braced ?? '');
}

/** Fills in `$NAME` and `${NAME}` as a shell would, and runs nothing. */
function expandVariables(text: string, variables: ReadonlyMap<string, string>): string {
  return text.replace(VARIABLE, (_, bare?: string, braced?: string) => variables.get(bare ?? braced ?? '') ?? '');
}
