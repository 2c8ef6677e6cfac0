import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentCli } from '../../../models/agents/agent-cli.js';
import type { Environment } from '../../../system/environment.js';

/** What an agent CLI needs, beyond what a review does, to change files inside a sandbox. */
export interface SandboxedCli {
  cli: AgentCli;
  /** The variable that names its folder of settings. It gets a new one for each attempt. */
  folderVariable?: string;
  /** Null if it has no credential. `env` holds the user's folders and this CLI's own variables. */
  grant(env: Environment, model: string): CliGrant | null;
  /** What one of its events adds to the step's log. */
  describe(event: unknown): string[];
}

export interface CliGrant {
  /** These let it work without asking, and switch off its own sandbox, which cannot start inside ours. */
  args: string[];
  env?: Record<string, string>;
  /** A copy of the user's login, for its folder of settings. */
  login?: { file: string; content: object };
}

/** Null if there is no such file, or it is not a JSON object. */
export function readLogin(folder: string | undefined, file: string): Record<string, unknown> | null {
  try {
    const content: unknown = folder ? JSON.parse(readFileSync(join(folder, file), 'utf8')) : null;
    return typeof content === 'object' && content !== null ? { ...content } : null;
  } catch {
    return null;
  }
}

export function inHome({ HOME }: Environment, path: string): string | undefined {
  return HOME && join(HOME, path);
}
