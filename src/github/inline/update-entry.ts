import type { Finding } from '../../probes/finding.js';
import type { Linking } from '../../report/markdown/links.js';
import { renderInline } from '../../report/render-inline.js';
import type { LensResult } from '../../review/report.js';
import { type Entry, isOpen } from './inline-format.js';
import type { PostedInline } from './list-inline.js';
import { type Place, isExactly, placeOf } from './place-finding.js';

/** What this run found, and where its links lead. */
export interface Found extends Linking {
  lenses: readonly LensResult[];
}

/** `place` is the comment's: a suggestion replaces those lines, whatever the finding's own are. */
export function entryOf(finding: Finding, lens: string, place: Place | null, linking: Linking): Entry {
  const { id, rule, severity } = finding;
  const state = stateOf(finding);
  const text = renderInline(finding, lens, linking);
  const suggestion = state === 'open' && isExactly(placeOf(finding), place) ? text.suggestion : '';
  return { lens, id, modelled: rule.endsWith('/model'), severity, state, ...text, suggestion };
}

/** What an entry says after this run. New wording alone changes nothing. */
export function updateEntry(entry: Entry, comment: PostedInline, found: Found): Entry {
  const lens = found.lenses.find(({ name }) => name === entry.lens);
  if (!lens) return entry;
  const finding = lens.findings.find(({ id }) => id === entry.id);
  if (finding) {
    const now = entryOf(finding, lens.name, comment.place, found);
    if (!isOpen(now) && lens.error !== null) return entry;
    if (now.state !== entry.state || now.severity !== entry.severity) return now;
    return entry.suggestion === '' ? entry : { ...entry, suggestion: now.suggestion };
  }
  if (!isOpen(entry) || !showsGone(lens, entry, found)) return entry;
  return { ...entry, state: comment.commit === found.change.head ? 'withdrawn' : 'fixed', suggestion: '' };
}

function stateOf({ severity, settled }: Finding): Entry['state'] {
  if (settled) return settled.by === null ? 'waived' : 'dismissed';
  return severity === 'note' ? 'lowered' : 'open';
}

/** A check that did not run has shown nothing to be gone. */
function showsGone({ error, model, fixed }: LensResult, entry: Entry, { change }: Found): boolean {
  if (error !== null) return false;
  return !entry.modelled || model !== null || change.files.length === 0 || fixed.some(({ id }) => id === entry.id);
}
