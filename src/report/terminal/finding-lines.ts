import { pathToFileURL } from 'node:url';
import type { Evidence, Finding, Severity } from '../../probes/index.js';
import { excerptRows } from '../excerpt-rows.js';
import {
  NO_PATH,
  challengeEvidenceLabel,
  encodePath,
  pathAndLine,
  remarksOn,
  shortRef,
  statusLabel,
} from '../phrases.js';
import { plainLine, plainText } from '../sanitise/plain-text.js';
import { VERIFIED, isVerified } from '../shown-proof.js';
import { type Ink, type TerminalView, hyperlink } from './paint.js';
import { proofLines } from './proof-lines.js';
import { cutToColumns, expandTabs, hanging, indented, spaced, wrap, wrapProse } from './wrap.js';

const INKS: Record<Severity, Ink> = { blocker: 'red', concern: 'yellow', note: 'cyan' };

export function findingLines(finding: Finding, view: TerminalView): string[] {
  const { paint } = view;
  const label = `${finding.severity}: `;
  const title = wrap(finding.title, view.width - label.length).map(
    (line, i) =>
      (i === 0 ? paint(label, 'bold', INKS[finding.severity]) : ' '.repeat(label.length)) + paint(line, 'bold'),
  );
  const inner = { ...view, width: view.width - 2 };
  const details = spaced([
    [`${paint('-->', 'blue')} ${location(finding, view)}`, ...excerpt(finding, inner)],
    wrapProse(finding.body, inner.width),
    facts(finding, inner),
  ]);
  return [...title, ...indented(details)];
}

function location({ path, line, side }: Finding, { paint, links, root }: TerminalView): string {
  if (path === null) return NO_PATH;
  const place = plainLine(pathAndLine(path, line));
  // The work tree no longer has that line, so a link would lead to the wrong one.
  if (side === 'base') return `${place} ${paint('(before the change)', 'dim')}`;
  if (!links || root === null) return place;
  return hyperlink(place, `${pathToFileURL(root).href.replace(/\/$/, '')}/${encodePath(path)}`);
}

function excerpt(finding: Finding, { paint, width }: TerminalView): string[] {
  return excerptRows(finding).map(({ number, quoted, text }) => {
    const code = expandTabs(plainText(text.replaceAll('\n', ' '))).trimEnd();
    const gutter = paint(`${number} │`, 'blue');
    if (quoted) return `${paint('>', 'bold', INKS[finding.severity])} ${gutter} ${code}`;
    return `  ${gutter} ${paint(cutToColumns(code, width - number.length - 5), 'dim')}`;
  });
}

function facts(finding: Finding, view: TerminalView): string[] {
  const { paint, width } = view;
  const fact = (name: string, text: string): string[] =>
    hanging(`= ${name}: `, text, width, (label) => paint(label, 'blue'));
  const { suggestion } = finding;
  return [
    ...proofLines(finding, view),
    ...(finding.commits.length > 0 ? fact('commits', finding.commits.map(shortRef).join(', ')) : []),
    ...finding.evidence.flatMap((evidence) => fact('evidence', citation(evidence))),
    ...(suggestion === null ? [] : fact('suggestion', `${suggestion ? 'replace' : 'remove'} the quoted lines`)),
    ...(suggestion ? expandTabs(plainText(suggestion)).trimEnd().split('\n') : []).map((line) =>
      paint(`  + ${line}`, 'green'),
    ),
    ...(isVerified(finding) ? fact('verified', VERIFIED) : []),
    ...remarksOn(finding).flatMap(({ label, text }) => fact(label.toLowerCase(), text)),
    ...(finding.challenge?.evidence
      ? fact(challengeEvidenceLabel(finding).toLowerCase(), citation(finding.challenge.evidence))
      : []),
    ...fact('rule', [finding.rule, `id ${finding.id}`, statusLabel(finding)].filter(Boolean).join(' · ')),
  ];
}

function citation({ ref, path, line, quote }: Evidence): string {
  return [shortRef(ref), path !== null && pathAndLine(path, line), quote !== '' && `“${quote}”`]
    .filter(Boolean)
    .join(' ');
}
