import type { Source } from '../../config/index.js';
import {
  type DeclaredVariables,
  type IsolationChoice,
  type Preparation,
  resolveVariables,
} from '../../sandbox/index.js';
import type { Environment } from '../../system/index.js';
import type { Policy } from '../actions/action.js';
import type { Expression } from '../templates/expression.js';

/** One workflow of a file, checked, with the file's settings and every default filled in. */
export interface Workflow {
  name: string;
  /** The file's `vars`, with `--var` over them. */
  vars: Record<string, string>;
  /** For the whole run. */
  timeoutMs: number | null;
  /** How long a question for a person stays open. */
  answerWithinMs?: number;
  /** In tokens, for the whole run. */
  budget: number | null;
  maxConcurrency: number;
  /** Whether steps that do not depend on a failed one go on. The run fails either way. */
  continueOnFailure: boolean;
  retryDelayMs: number;
  sandbox: SandboxSettings;
  /** Only if it uses the repository's memory: whether a step reads that, and in which steps agents speak. */
  memory?: { isRead: boolean; agentSteps: string[] };
  policy: Policy;
  prepare: WorkflowPreparation[];
  /** In the file's order. `pattern: pipeline` is already turned into `dependsOn`. */
  steps: WorkflowStep[];
}

export interface SandboxSettings {
  workspace: 'shared' | 'per-step';
  isolation: IsolationChoice;
  env: DeclaredVariables;
  /** Further folders of the host that an isolated step may read, such as a toolchain that is not on PATH. */
  readable: string[];
}

export interface Verification {
  type: 'output_contains' | 'last_line' | 'exit_code' | 'file_exists' | 'custom';
  /** May hold templates. */
  value: string;
}

export interface ForEach {
  /** What gives the items, or the items as the file lists them. */
  list: Expression | unknown[];
  maxItems: number;
  onItemFailure: 'fail' | 'undo';
}

export type JsonSchema = Record<string, unknown>;

/** What every step has, whatever its type. */
export interface CommonStep {
  name: string;
  dependsOn: string[];
  /** It is skipped unless this holds. One that reads `item` or `index` is decided for each item. */
  when: Expression | null;
  forEach: ForEach | null;
  /** It runs after a failure too. */
  always: boolean;
  /** How many it may have in all, from `maxIterations`, `retries` or `errorHandling`. At least 1. */
  attempts: number;
  /** For one attempt. */
  timeoutMs: number | null;
  /** Relative to the workspace, and inside it. */
  cwd: string;
  env: DeclaredVariables;
  network: boolean;
  /** The names of its preparations, in the file's order. */
  prepare: string[];
  verification: Verification | null;
  expectChange: boolean;
  /** The types of the actions that it relies on. */
  needs: string[];
  /** Sends the work back to an earlier step, until that has had `rounds` turns in all. */
  onFailure: { backTo: string; rounds: number } | null;
  /** The labels of its runner, for `drive export`. */
  runsOn: string[];
}

/** A step also has the fields of its own type, which only that type's module reads. */
export interface WorkflowStep extends CommonStep {
  type: string;
  traits: StepTraits;
}

/** All that the rest of drive knows of what kind of step this is. Nothing outside a step type looks at `type`. */
export interface StepTraits {
  /** What it does, in a few words, for `drive check`. */
  summary: string;
  /** Its command, action or task as the workflow has it, for the run's page. */
  written: { label: string; text: string } | null;
  /** What becomes of the files that it writes. With `none` it is not meant to write any, and they are dropped too. */
  changes: 'kept' | 'dropped' | 'none';
  /** The paths that it says it may change, which bound a delivery. Null if it does not say. */
  scope: readonly string[] | null;
  /** What is known of the `json` that an attempt gives: `{}` is any value. Null if it gives none. */
  json: JsonSchema | null;
  /** An agent works freely in its workspace, and may leave a question there for a person. */
  isAgent: boolean;
  /** In a shared workspace, other steps may run at the same time. */
  mayOverlap: boolean;
  /** It reads a work package, whose scope then binds the run's agents. */
  readsWorkPackage: boolean;
  /** It passes or fails the work as a whole, so a delivery must be of the very files that it saw. */
  judges: 'tests' | 'review' | null;
  /** It needs bubblewrap, whatever the workflow's `sandbox.isolation` is. */
  isolatesItself: boolean;
  /** It always parks the run for a person. */
  waitsForPerson: boolean;
  /** How long its question stays open, if it sets a limit of its own. */
  answerWithinMs?: number;
  /** It pushes the work, and so holds a token that can write. */
  delivers: boolean;
  /** It claims a task in the repository's memory. */
  claims?: true;
}

export const DEFAULT_TRAITS: Omit<StepTraits, 'summary'> = {
  written: null,
  changes: 'kept',
  scope: null,
  json: null,
  isAgent: false,
  mayOverlap: false,
  readsWorkPackage: false,
  judges: null,
  isolatesItself: false,
  waitsForPerson: false,
  delivers: false,
};

export interface WorkflowPreparation extends Preparation {
  /** It stands for the usual install of the repository's projects, or, once a run has started, is a part of that. */
  usual: boolean;
}

/** The text of a workflow file and of the files that it names. A run keeps a copy, and resumes from that. */
export interface WorkflowFiles {
  workflow: Source;
  /** The file that it extends, then the one that that extends, and so on. Left out if it extends none. */
  extended?: Source[];
  policy: Source | null;
}

export function sourcesOf({ workflow, extended = [], policy }: WorkflowFiles): Source[] {
  return [workflow, ...extended, ...(policy ? [policy] : [])];
}

/** What the command line adds to a file. */
export interface WorkflowChoices {
  /** By default, the file's first workflow. */
  workflow: string | null;
  vars: Record<string, string>;
  /** Each is `SPEC` or `AGENT=SPEC`. */
  models: string[];
}

/** What paths are relative to. */
export interface PathRoots {
  /** For `command:` in the file. */
  root: string;
  /** For `command:` in a flag. */
  startDir: string;
  /** For `~/` in `sandbox.readable`. */
  home: string;
}

/** The name of a variable that would carry one of `secrets` into a sandbox, if there is one. */
export function variableHolding(
  secrets: readonly string[],
  { sandbox, prepare, steps }: Workflow,
  env: Environment,
): string | undefined {
  const passed = [sandbox, ...prepare, ...steps].flatMap((part) => Object.entries(resolveVariables(part.env, env)));
  return passed.find(([, value]) => secrets.some((secret) => value.includes(secret)))?.[0];
}
