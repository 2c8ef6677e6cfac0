import type { Invocation, Log, Notification, ReportingDescriptor, Result } from 'sarif';
import { type Finding, type Severity, allRules } from '../probes/index.js';
import { type Report, type ReportedChange, exitCodeOf } from '../review/index.js';
import { packageVersion } from '../system/index.js';
import { lineHash } from './line-hash.js';
import { NO_PATH, distinctFindings, encodePath, remarksOn } from './phrases.js';
import { plainLine, plainText } from './sanitise/plain-text.js';
import { PROOF_ROOMS, proofText, testsLine } from './shown-proof.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const LEVELS = { blocker: 'error', concern: 'warning', note: 'note' } satisfies Record<Severity, Result.level>;

/** The files that results are placed in. */
export function sarifPaths(report: Report): string[] {
  return [...new Set(openFindings(report).map((finding) => placeOf(finding, report.change).path))];
}

/** Code scanning ignores `suppressions`, and would keep the alert of a dismissed or waived finding open. */
function openFindings({ lenses }: Report): Finding[] {
  return distinctFindings(lenses).filter(({ settled }) => !settled);
}

/** The report as a SARIF 2.1.0 log of one run, with a final newline. `texts` has the head's `sarifPaths`, by path. */
export function renderSarif(report: Report, texts: ReadonlyMap<string, string>): string {
  const { lenses, change, verdict, enforced } = report;
  const findings = openFindings(report);
  const hashes = lineHashes(findings, change, texts);
  const named = [...lenses.flatMap((lens) => lens.probes), ...findings.map(({ rule }) => rule)];
  const rules = [...new Set(named.map(plainLine))];
  const log: Log = {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'review-swarm', version: packageVersion(), rules: rules.map(ruleOf) } },
        invocations: [invocationOf(report)],
        results: findings.map((finding, i) =>
          resultOf(finding, rules.indexOf(plainLine(finding.rule)), change, hashes[i]),
        ),
        properties: { verdict, enforced, base: change.base, head: change.head },
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** Two results of one rule with one hash would be one alert, so only the first gets it. */
function lineHashes(
  findings: readonly Finding[],
  change: ReportedChange,
  texts: ReadonlyMap<string, string>,
): (string | undefined)[] {
  const seen = new Set<string>();
  return findings.map((finding) => {
    const { path, region } = placeOf(finding, change);
    const text = texts.get(path);
    const key = JSON.stringify([finding.rule, path, region.startLine]);
    if (text === undefined || seen.has(key)) return undefined;
    seen.add(key);
    return lineHash(text, region.startLine);
  });
}

function ruleOf(rule: string): ReportingDescriptor {
  const probe = allRules.find((each) => each.rule === rule);
  const lens = plainLine(rule.split('/', 1).join(''));
  const origin =
    lens === 'import'
      ? "Imported from a linter's output."
      : lens === 'team'
        ? "A pattern in the team's config matches added lines."
        : `Raised by the ${lens} lens, with a quote that code has checked.`;
  const description = { text: probe?.summary ?? origin };
  return {
    id: plainLine(rule),
    shortDescription: description,
    fullDescription: description,
    help: description,
    defaultConfiguration: { level: LEVELS[probe?.severity ?? 'concern'] },
    properties: { tags: [lens] },
  };
}

/** A lens with a blocker is `fail` even if it did not finish, so the verdict alone does not tell. */
function invocationOf({ lenses, notices, verdict, enforced }: Report): Invocation {
  const errors = lenses.flatMap(({ name, error }) => (error === null ? [] : `${name}: ${error}`));
  const notes = [
    ...notices,
    ...lenses.flatMap((lens) =>
      [...(lens.tests ? [testsLine(lens.tests)] : []), ...lens.notices].map((notice) => `${lens.name}: ${notice}`),
    ),
  ];
  const settled = lenses.flatMap((lens) => lens.findings).filter((finding) => finding.settled);
  const accepted = settled.map((finding) =>
    [`${finding.title} (id ${finding.id})`, ...remarksOf(finding)].join('\n\n'),
  );
  const told = (level: Notification.level, text: string): Notification => ({ level, message: message(text) });
  return {
    executionSuccessful: verdict !== 'error' && errors.length === 0,
    exitCode: exitCodeOf({ verdict, enforced }),
    toolExecutionNotifications: [
      ...errors.map((text) => told('error', text)),
      ...[...notes, ...accepted].map((text) => told('note', text)),
    ],
  };
}

function resultOf(finding: Finding, ruleIndex: number, change: ReportedChange, hash?: string): Result {
  const { rule, severity, title, body, commits } = finding;
  const id = plainLine(finding.id);
  const { path, region } = placeOf(finding, change);
  const paragraphs = [
    title || 'Untitled',
    truePlace(finding),
    body,
    proofText(finding, PROOF_ROOMS.least),
    ...remarksOf(finding),
  ];
  return {
    ruleId: plainLine(rule),
    ruleIndex,
    level: LEVELS[severity],
    message: message(paragraphs.filter(Boolean).join('\n\n')),
    locations: [{ physicalLocation: { artifactLocation: { uri: encodePath(path), uriBaseId: '%SRCROOT%' }, region } }],
    // GitHub follows an alert by the second key alone, and upload-sarif warns of any value but its own.
    partialFingerprints: { 'reviewSwarmId/v1': id, primaryLocationLineHash: hash ?? `${id}:1` },
    suppressions: [],
    properties: { severity, commits: commits.map(plainLine) },
  };
}

function remarksOf(finding: Finding): string[] {
  return remarksOn(finding).map(({ label, text }) => `${label} · ${text}`);
}

interface ResultPlace {
  path: string;
  region: { startLine: number; endLine?: number };
}

/** GitHub refuses a result with no location, and counts lines in the head. Line 1 stands in where there is none. */
function placeOf({ path, line, endLine, side }: Finding, { files }: ReportedChange): ResultPlace {
  const standIn = (files.find(({ status }) => status !== 'deleted') ?? files[0])?.path ?? '.';
  const inHead = path !== null && side === 'head' && line !== null;
  const region = inHead ? { startLine: line, endLine: Math.max(line, endLine ?? line) } : { startLine: 1 };
  return { path: path ?? standIn, region };
}

function truePlace({ path, line, side }: Finding): string {
  if (path === null) return `This is about ${NO_PATH}, not this file.`;
  return side === 'base' && line !== null ? `This is about line ${line} as it was before the change.` : '';
}

/** In a message, SARIF reads braces as placeholders and brackets as links. A viewer may also render tags and mentions. */
function message(text: string): { text: string } {
  const escaped = plainText(text)
    .replace(/[{}]/g, '$&$&')
    .replace(/\\(?=\\*[[\]])|[[\]]/g, '\\$&');
  return { text: escaped.replace(/@(?=\w)|<(?=[a-z/])/gi, '$&\u2060') };
}
