import type { Isolation, PrivateNetwork, Shell } from '../shell.js';

/** A service that is a command, as a file declares it. */
export interface DeclaredService {
  name: string;
  command: string;
  ready: string;
  env: Record<string, string>;
  timeoutMs: number;
}

export interface ServiceCommand {
  /** As it was written. */
  text: string;
  argv: readonly string[];
  env: Readonly<Record<string, string>>;
}

/** Something that runs beside a sandbox's commands, and that they reach on loopback. */
export interface Service {
  name: string;
  /** How long it may take to be ready. */
  timeoutMs: number;
  /** Passes once it is ready. Null if `start` waits for that by itself. */
  ready: ServiceCommand | null;
  /** Starts nothing yet. It calls `onEnd` with words such as "exited with code 1" if it ends by itself. */
  create(place: ServicePlace, onEnd: (how: string) => void): ServiceInstance;
}

export interface ServicePlace {
  shell: Shell;
  isolation: Isolation;
  /** Null where the services share the host's network. */
  loopback: PrivateNetwork | null;
}

export interface ServiceInstance {
  start(signal: AbortSignal): Promise<void>;
  /** Calls `onEnd` now, if the service has ended and that has yet to be noticed. */
  look?(signal: AbortSignal): Promise<void>;
  /** The end of its log. */
  output(): Promise<string>;
  /** Resolves when nothing of it is left. It is called however `start` went. */
  stop(): Promise<void>;
}

export const SERVICE_TIMEOUT_MS = 60_000;
/** How much of a service's log a failure quotes. */
export const SERVICE_LOG_CHARACTERS = 4000;
