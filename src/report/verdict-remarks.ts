import type { Finding } from '../probes/index.js';
import type { LensResult, Report } from '../review/index.js';
import { clip, listSome, plural } from '../system/index.js';
import { plainLine } from './sanitise/plain-text.js';

// What a reader must know beside the verdict line, whose own form is public and never changes.

export const TRIAL_NOTE = 'This is a trial: the config says `enforce: false`, so the verdict is not enforced.';

const MOST_NAMED = 5;
const LONGEST_TITLE = 120;

/** The lines that stand under the verdict line. They hold untrusted text. */
export function verdictRemarks({ enforced, lenses }: Report): string[] {
  const dismissed = dismissedBlockers(lenses);
  const others = dismissed.slice(MOST_NAMED);
  const dropped = lenses.flatMap((lens) => lens.dropped).filter(({ severity }) => severity === 'blocker').length;
  return [
    enforced === false && TRIAL_NOTE,
    ...dismissed
      .slice(0, MOST_NAMED)
      .map(({ id, title, by }) => `Blocker dismissed by ${by}: ${clip(title, LONGEST_TITLE)} (id ${id})`),
    others.length > 0 && `${plural(others.length, 'more blocker')} dismissed by ${dismissers(others)}.`,
    dropped > 0 && `${plural(dropped, 'blocker was', 'blockers were')} dropped because the evidence did not check out.`,
  ].filter((line) => line !== false);
}

/**
 * The verdict in one line of at most `room` characters, for a status. `outcome` stands in for the verdict line's words.
 * Who dismissed a blocker matters more than each lens's result, so the results give way first.
 */
export function verdictInBrief(report: Report, room: number, outcome?: string): string {
  const lead = report.enforced === false ? 'Trial, not enforced: ' : '';
  const words = lead + (outcome ?? report.line.replace(/^.*?review-swarm: /, ''));
  const dismissed = dismissedBlockers(report.lenses);
  if (dismissed.length === 0) return clip(words, room);
  const who = plainLine(` · ${plural(dismissed.length, 'blocker')} dismissed by ${dismissers(dismissed)}`).trim();
  const start = `${words} ${who}`.length <= room ? words : words.replace(/ \(.*\)/, '');
  return clip(`${start} ${who}: ${plainLine(dismissed.map(({ title }) => title).join('; '))}`, room);
}

type DismissedBlocker = Pick<Finding, 'id' | 'title'> & { by: string };

/** A waiver is left out: it is in the config, where it was reviewed. */
export function dismissedBlockers(lenses: readonly LensResult[]): DismissedBlocker[] {
  return lenses
    .flatMap((lens) => lens.findings)
    .flatMap(({ id, title, settled }) =>
      settled?.severity === 'blocker' && settled.by !== null ? { id, title, by: settled.by } : [],
    );
}

function dismissers(dismissed: readonly DismissedBlocker[]): string {
  return listSome([...new Set(dismissed.map(({ by }) => by))], 3);
}
