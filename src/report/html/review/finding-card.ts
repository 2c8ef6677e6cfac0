import { CONFIG_FILE } from '../../../config/index.js';
import { dayOf } from '../../../git/index.js';
import type { Evidence, Finding } from '../../../probes/index.js';
import { clip, plural, shortSha } from '../../../system/index.js';
import { challengeEvidenceLabel, pathAndLine, remarksOn, shortRef, statusLabel } from '../../phrases.js';
import { VERIFIED, isVerified, shownProof } from '../../shown-proof.js';
import { type Content, type Markup, dotted, markup } from '../markup.js';
import { badge, list } from '../parts.js';
import { inline, prose } from '../prose.js';
import { MOST, type ShownFinding, citedCommits } from './choose-shown.js';
import { type PageView, tones } from './page-context.js';
import { proofView } from './proof-view.js';

const LONGEST_QUOTE = 2000;
const MOST_SUGGESTED_LINES = 60;

/** `rows` are the finding's own lines, for when the code around them is out of sight. */
export function findingCard(finding: ShownFinding, rows: readonly Markup[], view: PageView): Markup {
  const { anchor, severity, challenge, evidence } = finding;
  const remarks = remarksOn(finding).map(({ label, text }) => markup`<h5>${label}</h5><p>${inline(text)}</p>`);
  return markup`<article class="finding ${tones[severity]}" id="${anchor}" ${filterKeys(finding)} tabindex="-1"
    aria-labelledby="${anchor}-title">
    <p class="about">${badge(tones[severity], severity)} ${proofBadge(finding)} ${dotted(finding.lenses.join(', '), statusLabel(finding))}</p>
    <p class="place">${placeOf(finding)}</p>
    <h4 id="${anchor}-title">${inline(finding.title || 'Untitled')}</h4>
    ${rows.length > 0 && markup`<div class="own-lines">${rows}</div>`}
    ${prose(finding.body)}
    ${proofView(finding)}
    ${timeLine(finding, view)}
    ${evidence.length > 0 && markup`<h5>Evidence</h5>${list('evidence', evidence.map(citation))}`}
    ${suggestion(finding, view)}
    ${isVerified(finding) && markup`<p>${badge('good', 'verified')} ${VERIFIED}</p>`}
    ${remarks}
    ${challenge?.evidence && markup`<h5>${challengeEvidenceLabel(finding)}</h5>${list('evidence', [citation(challenge.evidence)])}`}
    ${severity !== 'note' && howToSettle(finding)}
    <p class="rule">${dotted(finding.rule, `id ${finding.id}`)}</p>
    </article>\n`;
}

export function proofBadge(finding: Finding): Content {
  const proof = shownProof(finding);
  return proof && badge('quiet', proof.label.toLowerCase());
}

/** The attributes by which the page's script shows and hides an element. */
export function filterKeys({ lenses, severity }: ShownFinding): Markup {
  return markup`data-lens="${lenses.join(' ')}" data-severity="${severity}"`;
}

export function placeOf(finding: ShownFinding): Content {
  return finding.path === null ? 'The description or a commit message' : dotted(finding.path, linesOf(finding));
}

function linesOf({ line, endLine, side }: ShownFinding): string {
  if (line === null) return '';
  const lines = endLine !== null && endLine > line ? `lines ${line}–${endLine}` : `line ${line}`;
  return side === 'base' ? `${lines} before the change` : lines;
}

function howToSettle({ id }: ShownFinding): Markup {
  return markup`<div class="settle"><h5>If it is wrong, or accepted</h5>
    <p>To dismiss it on a pull request, someone with write access comments <code>/review-swarm dismiss ${id} REASON</code></p>
    <p>To waive it everywhere, add <code>{ id: '${id}', reason: REASON }</code> to the list <code>waivers</code> in the base branch's <code>${CONFIG_FILE}</code>.</p></div>`;
}

function citation({ ref, path, line, quote }: Evidence): Markup {
  return markup`<span class="when">${dotted(shortRef(ref), path !== null && pathAndLine(path, line))}</span>
    ${quote !== '' && markup`<pre><code>${clip(quote, LONGEST_QUOTE)}</code></pre>`}`;
}

function suggestion({ suggestion: text, path }: ShownFinding, { highlight }: PageView): Content {
  if (text === null) return null;
  if (text === '') return markup`<h5>Suggestion</h5><p>Remove the quoted lines.</p>`;
  const lines = text.trimEnd().split('\n');
  const code = highlight(path ?? '', lines.slice(0, MOST_SUGGESTED_LINES)).map((line) => [line, '\n']);
  return markup`<h5>Suggestion</h5><pre><code>${code}${lines.length > MOST_SUGGESTED_LINES && '…'}</code></pre>`;
}

/** Git takes any number for a date. */
const YEAR_10000 = 253_402_300_800;

/** The commits that a finding cites, oldest first, and then this change. */
function timeLine(finding: Finding, { commits, change }: PageView): Content {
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
