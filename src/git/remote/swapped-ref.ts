// A ref that several writers replace by compare and swap, in the clone or on its remote.
import { rm, stat } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Remote } from '../change/target.js';
import type { Clone } from '../clone.js';
import { GitError } from '../git.js';
import { FETCH } from './fetch.js';
import { TARGET, reachRemote } from './reach-remote.js';
import { RefMoved, listRemote, pushRef } from './remote-refs.js';
import { waitForRemote } from './wait-for-remote.js';
import type { Repository } from '../repository.js';

export interface SwappedRef {
  /** The commit that it is at, which the clone then has. Null if there is no such ref. */
  read(): Promise<string | null>;
  /** False if another writer came first, and the ref was left alone. */
  swap(commit: string, expected: string | null): Promise<boolean>;
}

/** Git holds a ref's lock for a moment. One that is older was left by a git that was killed. */
const STALE_LOCK_MS = 10_000;
const CONTENDED = /cannot lock ref|failed to (update ref|lock)|reference already exists|incorrect old value/i;

export function localRef({ git, commonDir }: Clone, ref: string): SwappedRef {
  const quiet = git.configured([
    ['core.hooksPath', devNull],
    ['core.logAllRefUpdates', 'false'],
    ['core.filesRefLockTimeout', '1000'],
  ]);
  return {
    read: () => git.commit(ref),
    async swap(commit, expected) {
      const lock = `${join(commonDir, ref)}.lock`;
      const held = await stat(lock).catch(() => null);
      if (held && Date.now() - held.mtimeMs > STALE_LOCK_MS) await rm(lock, { force: true });
      return quiet.run(['update-ref', '--no-deref', ref, commit, expected ?? '']).then(
        () => true,
        (error: unknown) => (error instanceof GitError && CONTENDED.test(error.detail) ? false : Promise.reject(error)),
      );
    },
  };
}

export function remoteRef(repo: Repository, clone: Clone, remote: Remote, ref: string): SwappedRef {
  const tip = async (): Promise<string | null> => (await listRemote(repo, remote, [ref])).get(ref) ?? null;
  const isHere = async (commit: string): Promise<boolean> => (await clone.git.commit(commit)) !== null;
  return {
    // The fetch writes no ref, so that readers in one clone do not contend for a lock.
    async read() {
      for (let commit = await tip(); ;) {
        if (commit === null || (await isHere(commit))) return commit;
        const failure = await waitForRemote(repo, () =>
          reachRemote({ ...repo, network: clone.git }, remote).run([...FETCH, TARGET, ref]),
        ).then(
          () => new GitError('fetch', `${ref} is not a commit`),
          (error: unknown) => error,
        );
        if (await isHere(commit)) return commit;
        const listed = commit;
        commit = await tip();
        if (commit === listed) throw failure;
      }
    },
    async swap(commit, expected) {
      try {
        await pushRef(repo, remote, { commit, ref, expected });
        return true;
      } catch (error) {
        if (!(error instanceof GitError)) throw error;
        const now = await tip().catch(() => expected);
        if (now === commit) return true;
        if (now !== expected || error instanceof RefMoved || CONTENDED.test(error.detail)) return false;
        throw error;
      }
    },
  };
}
