import { memoise } from '../../system/memoise.js';
import { type Anchor, anchorQuote } from '../grounding/anchor-quote.js';
import { findQuote } from '../grounding/find-quote.js';
import type { Sources } from '../sources.js';
import { type Since, changesSince } from './changes-since.js';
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
