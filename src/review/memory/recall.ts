import {
  ChangeTooLarge,
  type ChangedFile,
  GitError,
  basePath,
  fetchCommits,
  listChanges,
  readDiff,
} from '../../git/index.js';
import type { Finding } from '../../probes/index.js';
import { memoise } from '../../system/index.js';
import { type Anchor, anchorQuote } from '../grounding/anchor-quote.js';
import { findQuote } from '../grounding/find-quote.js';
import type { Sources } from '../sources.js';
import type { Dismissal, Ends, LensMemory, Remembered } from './memory.js';

/** An earlier finding, set against the change as it is now. */
export interface Earlier extends Remembered {
  /** Where its quote stands now. Null if it is gone. */
  anchor: Anchor | null;
  since: Since;
  /** Since it was first raised. A model can overlook a fix in the round that brings it. */
  sinceFound: Since;
  /** False when the code is as a model saw it when it raised or upheld the finding, so that nothing can have fixed it. */
  mayBeFixed: boolean;
  dismissal: Dismissal | undefined;
}

export interface Recalled {
  earlier: Earlier[];
  /** Since the last round that a model finished. Null if there was none. */
  since: Since;
}

export async function recall(
  sources: Sources,
  memory: LensMemory | undefined,
  dismissals: readonly Dismissal[],
): Promise<Recalled> {
  const sinceRange = memoise((range: string) => {
    const [base = '', head = ''] = range.split('..');
    return changesSince(sources, { base, head });
  });
  const sinceOf = ({ base, head }: Ends): Promise<Since> => sinceRange(`${base}..${head}`);

  async function place(remembered: Remembered): Promise<Earlier> {
    const { finding, seenAt, foundAt = seenAt } = remembered;
    const [{ anchor, left }, since, sinceFound] = await Promise.all([
      locate(sources, remembered),
      sinceOf(seenAt),
      sinceOf(foundAt),
    ]);
    const mayBeFixed = left || [since, sinceFound].every((files) => files?.length !== 0);
    const dismissal = dismissals.find(({ id }) => id === finding.id);
    return { ...remembered, anchor, since, sinceFound, mayBeFixed, dismissal };
  }

  const [open, closed, since] = await Promise.all([
    Promise.all((memory?.findings ?? []).map(place)),
    Promise.all((memory?.closed ?? []).map(place)),
    memory?.reviewed ? sinceOf(memory.reviewed) : null,
  ]);
  const isOpen = (id: string): boolean => open.some(({ finding }) => finding.id === id);
  const undone = closed.filter(({ mayBeFixed, finding }) => !mayBeFixed && !isOpen(finding.id));
  return { earlier: [...open, ...undone], since };
}

/** `left`: with the code unchanged, an edited description or a new base can still take a quote out of the change. */
async function locate(
  sources: Sources,
  { finding, seenAt }: Remembered,
): Promise<{ anchor: Anchor | null; left: boolean }> {
  const { path, side, quote } = finding;
  const found = await anchorQuote(sources, finding);
  const anchor = found?.side === side && (found.path === null) === (path === null) ? found : null;
  if (path === null) return { anchor, left: !anchor };
  if (seenAt.base === sources.change.base || (await sources.changed(path))) return { anchor, left: false };
  if (anchor?.path !== path || (await sources.repo.git.commit(seenAt.base)) === null) return { anchor, left: true };
  // Code that the change used to add, and that its base now holds, is no longer its author's to fix.
  const then = await sources.file(seenAt.base, path);
  const wasAdded = then === 'absent' || (typeof then !== 'string' && findQuote(then, quote).length === 0);
  return { anchor: wasAdded ? null : anchor, left: true };
}

/** The masked diff from an earlier head to this one. Null when that head is gone, so that anything may have changed. */
export type Since = readonly ChangedFile[] | null;

/** Only files of the change, then or now, count: a rebase brings in others that are not the author's work. */
async function changesSince(sources: Sources, then: Ends): Promise<Since> {
  const { repo, change } = sources;
  if (then.head === change.head) return [];
  try {
    if ((await repo.git.commit(then.head)) === null) await fetchCommits(repo, [then.head]);
    const entries = [...change.files, ...(await listChanges(repo, then.base, then.head))];
    const own = new Set(entries.flatMap((entry) => [entry.path, basePath(entry)]));
    const unread = new Set(change.files.filter(({ skipped }) => skipped !== null).map(({ path }) => path));
    const files = await readDiff(repo, then.head, change.head, {
      skip: async (all) =>
        new Map(all.filter(({ path }) => !own.has(path) || unread.has(path)).map(({ path }) => [path, 'not read'])),
    });
    return await Promise.all(files.filter(({ path }) => own.has(path)).map((file) => sources.mask(file)));
  } catch (error) {
    if (error instanceof GitError || error instanceof ChangeTooLarge) return null;
    throw error;
  }
}

/** Whether the code that a finding is about has been touched since. A removal next to it counts. */
export function isTouched(since: Since, { path, line, endLine, side }: Finding): boolean {
  if (since === null) return true;
  const file = since.find((each) => each.path === path);
  if (!file || line === null || side === 'base') return file !== undefined;
  return file.hunks.some(
    ({ newStart, newCount }) =>
      newStart <= (endLine ?? line) + Number(newCount === 0) && newStart + Math.max(1, newCount) > line,
  );
}
