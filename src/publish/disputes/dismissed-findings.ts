import { type GitHub, listComments } from '../../github/index.js';
import { type Dismissal, type FindingBrief, type LensMemory, decodeMemory } from '../../review/index.js';
import { parseHeader } from '../comments/comment-format.js';
import { accessChecker } from './messages.js';
import { readDismissals } from './read-dismissals.js';

export interface DismissedFinding extends Dismissal, FindingBrief {
  pr: number;
  /** Null if the release that reviewed it did not record that. */
  rule: string | null;
}

/** The findings that stood at a pull request's last review, and that were dismissed. Whoever asks need not be the gate. */
export async function readDismissedFindings(
  github: GitHub,
  pr: number,
  onWarning: (text: string) => void,
): Promise<DismissedFinding[]> {
  const comments = await listComments(github, pr);
  const hasAccess = accessChecker(github);
  const stored = [];
  for (const { body, author } of comments) {
    const memory = parseHeader(body)?.state.memory ?? [];
    // Anyone can copy our marker, and so give a dismissed id a rule and a path of their choosing.
    if (memory.length > 0 && author && (author.isBot || (await hasAccess(author.login)))) stored.push(...memory);
  }
  if (stored.length === 0) return [];
  const found = stored.toSorted((a, b) => a.serial - b.serial).flatMap(({ data }) => findingsIn(decodeMemory(data)));
  const dismissals = await readDismissals(github, pr, { onWarning, comments });
  return dismissals.flatMap((dismissal) => {
    const finding = found.findLast(({ id }) => id === dismissal.id);
    if (!finding) return [];
    const { severity, title, path, rule = null } = finding;
    return { ...dismissal, severity, title, path, rule, pr };
  });
}

function findingsIn(memory: LensMemory | null): LensMemory['probed'] {
  if (!memory) return [];
  return [...memory.probed, ...[...(memory.closed ?? []), ...memory.findings].map(({ finding }) => finding)];
}
