import compare from 'semver/functions/compare.js';
import valid from 'semver/functions/valid.js';
import validRange from 'semver/ranges/valid.js';
import * as z from 'zod/mini';
import { StepFailure } from '../../../sandbox/index.js';
import { clip, objectOf, parseJson } from '../../../system/index.js';
import { type Advisory, isAffected } from './advisory.js';

const text = z.string();
const maybe = z.nullish(text);
const listOf = <Item extends z.core.$ZodType>(item: Item) => z.nullish(z.array(item));

const npmFacts = { title: maybe, url: maybe, severity: maybe };
const npmAdvisory = z.object({ ...npmFacts, source: z.union([text, z.number()]), name: text, range: maybe });
const npmReport = z.object({
  auditReportVersion: z.literal(2),
  // A name in `via` is a dependency, which has an entry of its own.
  vulnerabilities: z.record(text, z.object({ via: z.array(z.union([text, npmAdvisory])) })),
});
/** Of npm 6, and of pnpm. */
const olderNpmReport = z.object({
  advisories: z.record(text, z.object({ ...npmFacts, module_name: text, vulnerable_versions: maybe })),
});

const osvEvent = z.object({ introduced: maybe, fixed: maybe, last_affected: maybe });
const osvPackage = z.object({ name: text, ecosystem: text });
const osvAdvisory = z.object({
  id: text,
  aliases: listOf(text),
  summary: maybe,
  withdrawn: maybe,
  database_specific: z.optional(z.unknown()),
  affected: listOf(
    z.object({
      package: z.nullish(osvPackage),
      ranges: listOf(z.object({ type: text, events: z.array(osvEvent) })),
      versions: listOf(text),
    }),
  ),
});
const osvReport = z.object({
  results: z.nullable(
    z.array(
      z.object({
        source: z.object({ path: text }),
        packages: z.array(z.object({ package: osvPackage, vulnerabilities: listOf(osvAdvisory) })),
      }),
    ),
  ),
});

export interface ScanReport {
  scanner: 'npm audit' | 'OSV-Scanner';
  advisories: Advisory[];
}

const HOW = 'Give the whole output of `npm audit --json` or `osv-scanner scan --format json`.';

/** The advisories in a scanner's JSON. Whatever is not a whole report is refused. `name` is for messages. */
export function readReport(content: string, name: string): ScanReport {
  const json = parseJson(content);
  if (json === undefined) throw new StepFailure(`${name} ${whyNotJson(content.trim())}. ${HOW}`);
  const report = objectOf(json);
  if (report.error || report.message) {
    const { code, summary, message } = objectOf(report.error);
    const said = [report.error, code, report.message, message, summary].filter(
      (part) => part && typeof part === 'string',
    );
    throw new StepFailure(
      `${name} holds an error, and no findings: ${clip(said.join(' '), 500)}\nMend that, and scan again.`,
    );
  }
  const parse = <Report>(schema: z.ZodMiniType<Report>): Report => {
    const { data, error } = schema.safeParse(report);
    if (data) return data;
    throw new StepFailure(`${name} cannot be read at ${clip(error?.issues[0]?.path.join('.') ?? '', 200)}. ${HOW}`);
  };
  if ('results' in report) return { scanner: 'OSV-Scanner', advisories: fromOsv(parse(osvReport)) };
  if ('advisories' in report) {
    const advisories = Object.entries(parse(olderNpmReport).advisories).map(([source, each]) =>
      fromNpm({ ...each, source, name: each.module_name, range: each.vulnerable_versions }),
    );
    return { scanner: 'npm audit', advisories };
  }
  if (!('auditReportVersion' in report)) throw new StepFailure(`${name} is no scanner's report. ${HOW}`);
  const entries = Object.values(parse(npmReport).vulnerabilities);
  const advisories = entries.flatMap(({ via }) =>
    via.flatMap((each) => (typeof each === 'string' ? [] : fromNpm(each))),
  );
  if (entries.length > 0 && advisories.length === 0)
    throw new StepFailure(`${name} lists vulnerable packages, and none of their advisories. ${HOW}`);
  return { scanner: 'npm audit', advisories };
}

/** It quotes nothing, since a wrong path may name a file of secrets. */
function whyNotJson(content: string): string {
  if (content === '') return 'is empty, so the scan may have failed';
  if (content.startsWith('{')) return 'is not JSON: it was cut short or edited, or other text follows the report';
  return "is not JSON: it starts with other text, such as the scanner's table, or its messages if `2>&1` saved them too";
}

/**
 * Refuses a report whose scan may have failed. OSV-Scanner can then write just what it writes for a clean project, even
 * with `--all-packages`, so only its exit code tells the two apart. `exitCode` is null if the user did not give it.
 */
export function checkScanEnded({ scanner, advisories }: ScanReport, exitCode: number | null, name: string): void {
  const mend = 'Read what it printed, mend that, and scan again.';
  if (exitCode !== null && exitCode > 1)
    throw new StepFailure(
      `${scanner} exited with ${exitCode}, so the scan failed and ${name} may lack findings. ${mend}`,
    );
  if (advisories.length > 0) return;
  if (exitCode === 1)
    throw new StepFailure(`${scanner} exited with 1, but ${name} has no finding, so the scan may have failed. ${mend}`);
  if (exitCode === null && scanner === 'OSV-Scanner') {
    throw new StepFailure(
      `${name} has no finding, but OSV-Scanner writes the same report when it fails. ` +
        "Scan again, and give a new run the scanner's exit code: `--var exitCode=$?` for shipped:fix-cve, or the parameter `exit_code`.",
    );
  }
}

/** `fixAvailable` is of no use here: it names the newest version, and often that of another package. */
function fromNpm({ source, name, title, url, severity, range }: z.infer<typeof npmAdvisory>): Advisory {
  return {
    id: /GHSA(-\w{4}){3}/.exec(url ?? '')?.[0] ?? `npm-${source}`,
    aliases: [],
    title: title ?? '',
    severity: severity?.toLowerCase() ?? '',
    package: name,
    ecosystem: 'npm',
    source: null,
    affected: range?.trim() && validRange(range) !== null ? range.trim() : null,
    fixed: null,
    withdrawn: false,
  };
}

function fromOsv({ results }: z.infer<typeof osvReport>): Advisory[] {
  return (results ?? []).flatMap(({ source, packages }) =>
    packages.flatMap(({ package: { name, ecosystem }, vulnerabilities }) =>
      (vulnerabilities ?? []).map(({ id, aliases, summary, withdrawn, affected, database_specific: more }) => {
        const own = (affected ?? []).filter(
          (each) => each.package?.name === name && each.package.ecosystem === ecosystem,
        );
        const ranges = own.flatMap((each) => each.ranges ?? []).filter(({ type }) => type !== 'GIT');
        const listed = own.flatMap((each) => each.versions ?? []).flatMap((version) => valid(version) ?? []);
        const spans = ranges.map(({ events }) => spansOf(events));
        const spanned = spans.flatMap((each) => each ?? []);
        const others = listed.filter((version) => !spanned.some((span) => isAffected(version, span)));
        return {
          id,
          aliases: (aliases ?? []).filter((alias) => alias.startsWith('CVE-')),
          title: summary ?? '',
          severity: text.safeParse(objectOf(more).severity).data?.toLowerCase() ?? '',
          package: name,
          ecosystem,
          source: source.path,
          affected: spans.includes(null) ? null : [...spanned, ...others].join(' || ') || null,
          fixed: ranges.flatMap(({ events }) => events.flatMap(({ fixed }) => valid(fixed) ?? [])),
          withdrawn: Boolean(withdrawn),
        };
      }),
    ),
  );
}

/**
 * OSV's events, which come in any order, as semver ranges. Null if one is no version. A `limit` is ignored, which can
 * only widen what counts as affected.
 */
function spansOf(events: readonly z.infer<typeof osvEvent>[]): string[] | null {
  const bounds = events.flatMap(({ introduced, fixed, last_affected: last }) => [
    ...(fixed ? [{ sign: '<', version: fixed }] : []),
    ...(introduced ? [{ sign: '>=', version: introduced === '0' ? '0.0.0-0' : introduced }] : []),
    ...(last ? [{ sign: '<=', version: last }] : []),
  ]);
  if (bounds.some(({ version }) => valid(version) === null)) return null;
  const rank = (sign: string): number => ['<', '>=', '<='].indexOf(sign);
  bounds.sort((a, b) => compare(a.version, b.version) || rank(a.sign) - rank(b.sign));
  const spans: string[] = [];
  let open: string | null = null;
  for (const { sign, version } of bounds) {
    if (sign === '>=') open ??= sign + version;
    else if (open !== null) {
      spans.push(`${open} ${sign}${version}`);
      open = null;
    }
  }
  return open === null ? spans : [...spans, open];
}
