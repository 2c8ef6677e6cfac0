import type { Environment } from '../../system/environment.js';
import type { Usage } from '../model.js';
import type { Agent } from './open-agent.js';

/** How to start an agent CLI for one prompt and read what it prints. */
export interface AgentCli {
  program: string;
  npmPackage: string;
  /** What to do about a failed login. */
  login: string;
  /** Here and below, an empty `model` is the CLI's own choice. */
  family(model: string): string;
  /** The user's variables that hold its credential and settings. */
  variables(model: string, env: Environment): RegExp;
  /** Switches off telemetry, updates and other fetches. */
  quiet: Environment;
  /** Makes it read the prompt from standard input, print JSON, and exit. */
  args(model: string): string[];
  /** Works out what lets it read `folder`, and do nothing else. The user's own settings cannot widen that. */
  readOnly(agent: Agent, folder: string, signal: AbortSignal): Promise<Access>;
  /** What it loads from any folder above its own, whatever it is told. */
  inherits: readonly string[];
  /** `events` are the lines of its output that are JSON. */
  read(events: readonly unknown[]): AgentOutput;
}

export interface AgentOutput {
  /** Its last message. */
  text: string;
  /** Null if it reported none. */
  usage: Usage | null;
  /** Its own words for what went wrong. */
  error: string | null;
  /** Whether it said that the model had finished. */
  finished: boolean;
}

/** The arguments and variables that decide what an agent may do. */
export interface Access {
  args: readonly string[];
  env: Environment;
}
