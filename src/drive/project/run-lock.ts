import { randomUUID } from 'node:crypto';
import { link, readFile, readdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ProcessIdentity, UserError, codeOf, isAlive, ownIdentity } from '../../system/index.js';

/** An owner on another machine, or in another container, shows that it lives by touching its file. */
const HEARTBEAT_MS = 5000;
const SILENCE_MS = 30_000;

const POLL_MS = 200;

/** Another process owns the run. */
export class RunBusy extends UserError {
  constructor(
    message: string,
    readonly owner = 'another process',
  ) {
    super(message);
  }
}

/**
 * Makes this process the owner of a run, and resolves to the function that gives it up. The owner is whoever made the
 * file `owner.N` with the highest N. A dead owner's file stays, and the next owner makes N + 1, so that of two
 * processes that both find it dead, only one wins.
 */
export async function lockRun(dir: string): Promise<() => Promise<void>> {
  const draft = join(dir, `claim.${randomUUID()}`);
  await writeFile(draft, JSON.stringify(await ownIdentity()));
  try {
    for (;;) {
      const { number, owner } = await latestClaim(dir);
      if (owner) {
        const name = `process ${owner.pid} on ${owner.host}`;
        throw new RunBusy(`The run is being run by ${name}. Wait for it, or end that process.`, name);
      }
      const path = join(dir, `owner.${number + 1}`);
      if (await claim(draft, path)) return hold(path);
    }
  } finally {
    await rm(draft, { force: true });
  }
}

/** Calls `act` again for as long as it finds the run busy. `onWait` is called before the first wait. */
export async function whenFree<Result>(
  act: () => Promise<Result>,
  onWait: () => void,
  signal: AbortSignal,
): Promise<Result> {
  for (let waits = 0; ; waits++) {
    try {
      return await act();
    } catch (error) {
      if (!(error instanceof RunBusy)) throw error;
    }
    if (waits === 0) onWait();
    await sleep(POLL_MS, null, { signal }).catch(() => signal.throwIfAborted());
  }
}

export async function isLocked(dir: string): Promise<boolean> {
  return (await latestClaim(dir)).owner !== null;
}

async function latestClaim(dir: string): Promise<{ number: number; owner: ProcessIdentity | null }> {
  const number = Math.max(0, ...(await readdir(dir)).map((name) => Number(/^owner\.(\d+)$/.exec(name)?.[1] ?? 0)));
  if (number === 0) return { number, owner: null };
  const path = join(dir, `owner.${number}`);
  const owner = await readFile(path, 'utf8')
    .then((text) => JSON.parse(text) as ProcessIdentity | null)
    // An owner that let go has emptied its file.
    .catch((error: unknown) => (codeOf(error) === undefined ? null : Promise.reject(error)));
  const alive = owner !== null && ((await isAlive(owner)) ?? Date.now() - (await stat(path)).mtimeMs < SILENCE_MS);
  return { number, owner: alive ? owner : null };
}

/** A hard link creates the file with all its content at once, and fails if the name is taken. */
function claim(draft: string, path: string): Promise<boolean> {
  return link(draft, path).then(
    () => true,
    (error: unknown) => (codeOf(error) === 'EEXIST' ? false : Promise.reject(error)),
  );
}

function hold(path: string): () => Promise<void> {
  // A missed beat matters only to another machine, and the next one makes up for it.
  const beat = (): void => void utimes(path, new Date(), new Date()).catch(() => undefined);
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    return writeFile(path, '');
  };
}
