import type { Environment } from '../../system/index.js';
import { type Log, type Shell, bashCommand } from '../shell.js';
import { StepFailure } from '../step-failure.js';
import type { DeclaredVariables } from '../variables.js';
import { BuildCache } from './build-cache.js';

/** Set-up that runs in a sandbox before the work for which that sandbox was made. */
export interface Preparation {
  name: string;
  work: CommandOrAction;
  /** Patterns. With any, what the command leaves in `$BUILD_DIR` is cached by their content. */
  inputs: string[];
  produces: string[];
  exports: Record<string, string>;
  env: DeclaredVariables;
  network: boolean;
  timeoutMs: number | null;
  /**
   * It only makes later builds faster, and it runs the project's own code, which is not among its inputs. So it runs only
   * on a trusted commit. Any other sandbox gets a copy if the inputs are the same, and otherwise does without.
   */
  warmsCache?: boolean;
}

/**
 * A bash command, or one of drive's actions. In a workflow, the command and the texts in `params` may hold templates.
 */
export type CommandOrAction = { command: string } | { action: ActionCall };

/** `params` are as the file has them: not checked yet, and with every scalar as text. */
export interface ActionCall {
  type: string;
  params: Record<string, unknown>;
}

/** What a workflow adds to preparations: templates and actions. */
export interface PrepareHooks {
  /** A registry that is down is then waited for, and neither that nor a full disk is a `StepFailure`. */
  isResumable?: true;
  fillText(text: string): string;
  fillCommand(command: string): { argv: string[]; env: Record<string, string> };
  fillParams(params: Record<string, unknown>): Record<string, unknown>;
  /** Rejects with a `StepFailure` if the action fails. */
  runAction(call: ActionCall, place: { shell: Shell; network: boolean; log: Log; signal: AbortSignal }): Promise<void>;
}

/** For preparations outside a workflow. Commands run as they are written, and an action is refused. */
export const NO_HOOKS: PrepareHooks = {
  fillText: (text) => text,
  fillCommand: (command) => ({ argv: bashCommand(command), env: {} }),
  fillParams: (params) => params,
  runAction: ({ type }) => Promise.reject(new StepFailure(`${type} is an action, which only a workflow can run.`)),
};

/** What all the sandboxes of one run share. */
export interface PrepareContext {
  /** In the order that they run. A sandbox may choose some of them. */
  preparations: readonly Preparation[];
  hooks: PrepareHooks;
  /** The runner's own. */
  env: Environment;
  cache: BuildCache;
  /** The variables and the kind of isolation that every command gets. They are part of the cache's keys. */
  setting: { variables: Record<string, string>; isolation: string };
}

/** A preparation, with the paths of one sandbox filled in. */
export interface PlannedPreparation {
  preparation: Preparation;
  /** Has the variables that the preparations before it export. */
  shell: Shell;
  /** Each of `produces`, as it is written and as a path on the host. */
  products: { written: string; path: string }[];
}
