import type { IsolationChoice } from '../../sandbox/isolation/choose-isolation.js';
import type { CommandOrAction, Preparation } from '../../sandbox/prepare/preparation.js';
import type { DeclaredVariables } from '../../sandbox/variables.js';
import type { Policy } from '../actions/action.js';
import type { DeliverStep } from './deliver-step.js';
import type { DeliberateStep } from './step-types/deliberate.js';

/** One workflow of a file, checked, with the file's settings and every default filled in. */
export interface Workflow {
  name: string;
  /** The file's `vars`, with `--var` over them. */
  vars: Record<string, string>;
  /** For the whole run. */
  timeoutMs: number | null;
  maxConcurrency: number;
  /** Whether steps that do not depend on a failed one go on. The run fails either way. */
  continueOnFailure: boolean;
  retryDelayMs: number;
  sandbox: SandboxSettings;
  policy: Policy;
  prepare: Preparation[];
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

export interface WorkflowAgent {
  name: string;
  /** A model spec, from `--model`, `model`, or `cli` with `constraints.model`. It may be `auto`. */
  model: string;
  /** Its `role`, and what its `preset` says. May be empty. */
  role: string;
  /** The model spec of the agent that it is `differentFrom`. */
  avoids?: string;
}

export interface Verification {
  type: 'output_contains' | 'last_line' | 'exit_code' | 'file_exists' | 'custom';
  /** May hold templates. */
  value: string;
}

export interface CommonStep {
  name: string;
  dependsOn: string[];
  /** In all: from `maxIterations`, `retries` or `errorHandling`. At least 1. */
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

export interface DeterministicStep extends CommonStep {
  type: 'deterministic';
  work: CommandOrAction;
  failOnError: boolean;
  /** These end the whole run as completed. */
  terminalSuccessExitCodes: number[];
}

export interface AgentStep extends CommonStep {
  type: 'agent';
  agent: WorkflowAgent;
  task: string;
  /** What it may change. With none, the work package's scope; with neither, whatever is not denied. */
  scope: string[] | null;
  /** Only its output counts: what it changes is dropped. */
  readOnly: boolean;
}

export interface GateStep extends CommonStep {
  type: 'gate';
  /** Where the work package is. */
  file: string;
}

export interface VerifyStep extends CommonStep {
  type: 'verify';
  /** Null for the repository's own. */
  commands: string[] | null;
}

export interface ReviewStep extends CommonStep {
  type: 'review';
  lenses: string[] | undefined;
  models: string[];
}

export interface AskStep extends CommonStep {
  type: 'ask';
  question: string;
}

export type WorkflowStep =
  DeterministicStep | AgentStep | DeliberateStep | GateStep | VerifyStep | ReviewStep | AskStep | DeliverStep;

/** The text of a workflow file and of the policy file that it names. A run keeps a copy, and resumes from that. */
export interface WorkflowFiles {
  workflow: { file: string; text: string };
  policy: { file: string; text: string } | null;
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

/** What `{{name}}` and `{{steps.NAME.output}}` stand for, by the text between the braces. */
export type TemplateValues = ReadonlyMap<string, string>;
