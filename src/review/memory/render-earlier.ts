import { estimateTokens } from '../../models/index.js';
import { clip } from '../../system/index.js';
import { describeFinding } from '../dossier/instructions.js';
import { fitLines, oneLine, quoted, sections, shownPath } from '../dossier/layout.js';
import { fileHeading, renderDiff } from '../dossier/render-diff.js';
import type { Earlier, Since } from './recall.js';

const HOW_TO_ACCOUNT = `Do not put these in "findings" again. Account for every blocker among them, and for any other that is now fixed, by adding to your answer:

"earlier": [{ "id": <its id>, "status": <"fixed" or "open">, "path": <a file>, "quote": <if fixed, a line added or removed since that fixes it; if open, the line that is at fault now> }]`;

/** The part of a lens's task that tells it of its last round, in about `room` tokens. Empty in the first round. */
export function renderEarlier(earlier: readonly Earlier[], since: Since, room: number): string {
  const blockersFirst = earlier.toSorted((a, b) => rank(a) - rank(b));
  const findings = listWithin(blockersFirst, room * 0.6);
  const diff = since?.flatMap((file) => [`## ${fileHeading(file)}`, ...renderDiff(file)]) ?? [];
  return sections(
    earlier.length > 0 && sections('# Your findings from earlier rounds', findings, HOW_TO_ACCOUNT),
    since !== null &&
      sections(
        '# What has changed since your last round',
        'Raise a new blocker wherever you find one. Raise anything less only on these lines.',
        fitLines(diff, room - estimateTokens(findings)) || 'No code has changed.',
      ),
  );
}

/** A model cannot account for a blocker that it is not shown, so details go before any finding does. */
function listWithin(earlier: readonly Earlier[], room: number): string {
  const entries = earlier.map(mention);
  let left = room - estimateTokens(entries.join('\n')) - entries.length;
  const detailed = earlier.map((each, i) => {
    const [short, long] = [entries[i] ?? '', describe(each)];
    left -= estimateTokens(long) - estimateTokens(short) + 1;
    return left >= 0 ? long : short;
  });
  return fitLines(detailed, room, 'finding');
}

function mention({ finding, anchor, dismissal }: Earlier): string {
  const { id, severity, title, path, line } = { ...finding, ...anchor };
  const place = path === null ? 'the description' : `${shownPath(path)}${line === null ? '' : `:${line}`}`;
  const state = dismissal ? 'dismissed' : `quote ${anchor ? 'still there' : 'gone'}`;
  return `- ${severity} ${id}, at ${place} (${state}): ${clip(oneLine(title), 100)}`;
}

function rank({ finding, dismissal }: Earlier): number {
  return finding.severity === 'blocker' && !dismissal ? 0 : 1;
}

function describe({ finding, anchor, dismissal }: Earlier): string {
  return [
    describeFinding({ ...finding, ...anchor, body: clip(finding.body, 600) }),
    `  Its id is ${finding.id}. What it quoted is ${anchor ? 'still there' : 'gone'}:`,
    quoted(clip(finding.quote, 300)),
    ...(dismissal ? [`  A maintainer dismissed it, so leave it alone: ${clip(oneLine(dismissal.reason), 200)}`] : []),
  ].join('\n');
}
