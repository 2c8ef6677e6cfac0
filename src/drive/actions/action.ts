import type { Clone } from '../../git/index.js';
import type { ActionCall, Log, Shell } from '../../sandbox/index.js';
import type { Environment } from '../../system/index.js';

/**
 * How much an action can do, from least to most. A deliberation is flagged if it swaps a refused action for a broader
 * one.
 */
export const BREADTH = { stops: 0, edits: 1, writes: 2, clones: 3, runsContainer: 4, runsCode: 5 };

/** All that the rest of drive knows of what kind of action this is. Nothing outside `actions/` looks at its `type`. */
export interface ActionTraits {
  /** One of `BREADTH`. */
  breadth: number;
  /** Its whole job is to change files in the workspace. */
  editsFiles?: true;
  /** Set if it only fetches information, so that agents may call it while they deliberate. */
  lookup?: { description?: string };
  /** Policy keys that say how the runner reaches a service. No model is told of them, since a URL may hold a secret. */
  privateLimits?: readonly string[];
  /** Set if it reaches a service with the runner's credentials, and needs nothing of the sandbox. */
  outside?: OutsideTraits;
  /** The names or patterns of the images that a call builds and uses. With null `params`, those that any call may. */
  images?(params: Record<string, unknown> | null, limits: Record<string, unknown>): { built?: unknown; used?: unknown };
}

export interface OutsideTraits {
  /** Whether a model may choose to call it. Otherwise only the workflow's own file can. */
  forModels: boolean;
  /** What it needs of a GitHub token, as a workflow's `permissions` say it. Null `params` stand for any call. */
  permissions?(params: Record<string, unknown> | null): Record<string, 'read' | 'write'>;
  /** The runner's variables, other than GitHub's, that a call may send. Null `params` stand for any call. */
  secrets?(params: Record<string, unknown> | null, limits: Record<string, unknown>): string[];
}

export interface Policy {
  /** Patterns that the diff guard denies, besides its own. */
  deny: string[];
  /** The allowed actions, each with its checked limits. */
  actions: ReadonlyMap<string, PermittedAction>;
}

/** An action together with what a policy says of it. */
export interface PermittedAction {
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
  limits: Record<string, unknown>;
  check(params: Record<string, unknown>, context: CheckContext): Promise<ActionProblem[]>;
  run(params: Record<string, unknown>, context: ActionContext): Promise<ActionOutcome>;
}

/** What is known before a run. */
export interface CheckContext {
  env: Environment;
  /** The repository's work tree. */
  root: string;
  signal: AbortSignal;
  /** The calls that come before this one. */
  earlier: readonly ActionCall[];
  /** The tags of the images that the run has built already. */
  built?: readonly string[];
}

export interface BuiltImage {
  tag: string;
  id: string;
}

/** The images that a run has built. They last across resumes. */
export interface BuiltImages {
  /** Oldest first. */
  all(): readonly BuiltImage[];
  record(image: BuiltImage): Promise<void>;
}

/** The step that calls an action. */
export interface CallingStep {
  runId: string;
  name: string;
  clone: Clone;
  /** What this attempt had noted when a kill or a fault cut it short. Empty for one that has just begun. */
  earlier: Readonly<Record<string, string>>;
  /** Writes to the journal. An action notes what it is about to do, if that must not be done twice. */
  note(key: string, value: string): Promise<void>;
}

export interface ActionContext {
  /** Absent in a preparation. */
  step?: CallingStep;
  shell: Shell;
  policy: Policy;
  images: BuiltImages;
  /** The runner's own. It is for the container engine and for keys that the policy names, and enters no sandbox. */
  env: Environment;
  /** False when the step or preparation says `network: false`. */
  network: boolean;
  log: Log;
  signal: AbortSignal;
}

export interface ActionOutcome {
  output: string;
  /** What it looked for is not there yet, so a `wait` step calls it again. */
  pending?: true;
  /** Ends the run. */
  stop?: { status: 'completed' | 'failed' | 'parked'; reason: string };
}

/** What is wrong with a call. `param` leads to the parameter at fault, and is empty for the call as a whole. */
export interface ActionProblem {
  param: (string | number)[];
  message: string;
}
