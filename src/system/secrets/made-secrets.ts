// Secrets that this process comes by while it runs, such as a GitHub App's tokens. No variable holds them.

const made = new Set<string>();
const listeners = new Set<(secret: string) => void>();

/** From now on every redactor masks it. */
export function addMadeSecret(secret: string): void {
  made.add(secret);
  for (const listener of listeners) listener(secret);
}

export function madeSecrets(): string[] {
  return [...made];
}

/** Tells `listener` of each secret that is made while `work` runs. */
export async function watchMadeSecrets<Result>(
  listener: (secret: string) => void,
  work: () => Promise<Result>,
): Promise<Result> {
  listeners.add(listener);
  return work().finally(() => listeners.delete(listener));
}
