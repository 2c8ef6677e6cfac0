import type * as z from 'zod';
import type { Environment } from '../../system/index.js';

/** What the person who started the server chose. No call can change it. */
export interface McpFlags {
  model?: string[];
  allowPrograms?: boolean;
  allowProve?: boolean;
  allowEnv?: string[];
}

/** What a tool gets besides its arguments. */
export interface Call {
  flags: McpFlags;
  /** The folder that the call names, else the server's. It has been checked. */
  cwd: string;
  /** Where the server was started, which is what the paths in its flags are relative to. */
  startDir: string;
  env: Environment;
  /** Aborts when the client cancels the call, or goes away. */
  signal: AbortSignal;
  onProgress: (message: string) => void;
}

export interface Tool<Input extends { cwd?: string }> {
  name: string;
  title: string;
  description: string;
  input: z.ZodType<Input>;
  /** A client may call a read-only tool without asking its user. */
  isReadOnly(flags: McpFlags): boolean;
  /**
   * Some clients show their model only `text`, and others only `data`, so each must be enough to act on. `text` is sent
   * as it is, so what it quotes has been through `plainText`.
   */
  run(input: Input, call: Call): Promise<{ text: string; data: object }>;
}
