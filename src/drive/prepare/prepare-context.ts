import type { BytePath } from '../../git/work/byte-paths.js';
import type { TreeFile } from '../../git/work/trees.js';
import type { Environment } from '../../system/environment.js';
import type { RunFacts } from '../actions/action.js';
import type { TemplateValues, Workflow } from '../workflow/workflow.js';
import type { BuildCache } from './build-cache.js';

export interface PrepareContext {
  workflow: Workflow;
  values: TemplateValues;
  run: RunFacts;
  /** The runner's own. */
  env: Environment;
  cache: BuildCache;
  /** What every command of the run is given, for the cache's keys. */
  setting: { variables: Record<string, string>; isolation: string };
}

/** How things stood when a preparation had last run in a workspace. */
export interface Prepared {
  key: string;
  /** Null until all that run with it have ended. */
  products: string | null;
}

/** What preparation needs of a workspace. */
export interface PrepareTarget {
  /** Holds the clone and `$BUILD_DIR`, and nothing else. */
  readonly dir: string;
  readonly done: Map<string, Prepared>;
  entries(): Promise<Map<BytePath, TreeFile>>;
  touch(): void;
  preparing(prepare: () => Promise<void>): Promise<void>;
}
