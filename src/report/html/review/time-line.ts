import { dayOf } from '../../../git/read-commits.js';
import type { Finding } from '../../../probes/finding.js';
import { clip, plural, shortSha } from '../../../system/words.js';
import { type Content, type Markup, markup } from '../markup.js';
import { MOST, citedCommits } from './choose-shown.js';
import type { PageView } from './view.js';

/** Git takes any number for a date. */
const YEAR_10000 = 253_402_300_800;

/** The commits that a finding cites, oldest first, and then this change. */
export function timeLine(finding: Finding, { commits, change }: PageView): Content {
  const cited = citedCommits(finding).filter((sha) => sha !== change.head);
  if (cited.length === 0) return null;
  const timeOf = (sha: string): number => commits.get(sha)?.time ?? 0;
  // Probes cite the newest first, which decides between commits of the same second.
  const shown = cited
    .slice(0, MOST.commitsOfFinding)
    .reverse()
    .sort((a, b) => timeOf(a) - timeOf(b));

  function when(sha: string): Markup {
    const commit = commits.get(sha);
    return markup`<span class="when">${commit && commit.time < YEAR_10000 && markup`<time>${dayOf(commit)}</time> `}<code>${shortSha(sha)}</code></span>`;
  }
  const past = shown.map(
    (sha) =>
      markup`<li>${when(sha)} <span>${clip(commits.get(sha)?.subject ?? 'This commit was not read', 200)}</span></li>`,
  );
  const more = cited.length - shown.length;
  return markup`<h5>Time line</h5><ol class="time-line">${past}
    ${more > 0 && markup`<li><span class="when">and ${plural(more, 'more commit')}</span></li>`}
    <li class="now">${change.uncommitted ? markup`<span class="when">not committed</span>` : when(change.head)}
    <strong>This change</strong></li></ol>`;
}
