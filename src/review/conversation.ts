import type { Config } from '../config/index.js';
import { type Redactor, UserError } from '../system/index.js';
import type { Dismissal, Memory } from './memory/memory.js';

/** Something that a person has said on the pull request: a comment, a review, or a reply beside the code. */
export interface Remark {
  by: string;
  /** Whether they opened the pull request. */
  isAuthor: boolean;
  /** Null if that is not known. */
  canWrite: boolean | null;
  text: string;
  /** Where its thread is, and the ids of the findings that the thread is about. Null outside a thread. */
  place: { path: string; line: number | null; findings: string[] } | null;
}

/** A pull request's comments, read when a review asks. Both lists are oldest first. */
export interface Conversation {
  pr: number;
  remarks(): Promise<Remark[]>;
  dismissals(onWarning: (text: string) => void): Promise<Dismissal[]>;
}

/** What a plan takes from a pull request's comments. */
export interface Heard {
  /** Masked. They are no part of a stored result's key, so that a comment never pays for a review or rerolls one. */
  said?: { pr: number; remarks: Remark[] };
  /** Those that count. With a `memory`, they are its own. */
  dismissals?: readonly Dismissal[];
  /** Absent where nothing is remembered between runs. */
  memory?: Memory;
}

interface Listener {
  config: Config;
  redactor: Redactor;
  /** Only models read remarks. */
  hasModel: boolean;
}

/** Those that the config's `dismiss` lets stand. */
export function allowedDismissals<Given extends Dismissal>(
  dismissals: readonly Given[],
  dismiss: Config['dismiss'],
): Given[] {
  return dismissals.filter(({ byAuthor }) => dismiss === 'writers' || !byAuthor);
}

/** What cannot be read is left out, with a notice. No finding is lost by that. */
export async function hear(
  { conversation, memory }: { conversation?: Conversation; memory?: Memory },
  { config, redactor, hasModel }: Listener,
): Promise<Heard & { notices: string[] }> {
  const notices: string[] = [];
  const orNone = async <Item>(reading: Promise<Item[]> | undefined, loss: string): Promise<Item[]> => {
    try {
      return (await reading) ?? [];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      notices.push(`${loss} ${error.message}`);
      return [];
    }
  };

  const given =
    memory?.dismissals ??
    (await orNone(
      conversation?.dismissals((text) => notices.push(text)),
      "The pull request's dismissals could not be read, so a finding below may have been dismissed there.",
    ));
  const dismissals = allowedDismissals(given, config.dismiss);
  for (const { id, by } of given.filter((each) => dismissals.every(({ id }) => id !== each.id))) {
    notices.push(
      `${by} opened this pull request, so their dismissal of ${id} does not count: \`dismiss: others\` is set.`,
    );
  }

  const remarks = await orNone(
    hasModel ? conversation?.remarks() : undefined,
    'The models were not shown what people have said on the pull request.',
  );
  const masked = remarks.map(async (remark) => ({ ...remark, text: await redactor.text(remark.text) }));
  return {
    said: conversation && { pr: conversation.pr, remarks: await Promise.all(masked) },
    dismissals,
    memory: memory && { earlier: memory.earlier, dismissals, keep: (lens, kept) => memory.keep(lens, kept) },
    notices: await Promise.all([...new Set(notices)].map((text) => redactor.text(text))),
  };
}
