import { noUsage } from '../../models/index.js';
import { clip, shortSha } from '../../system/index.js';
import { type Basis, type LensResult, type LensVerdict, REPORT_VERSION, type Report } from '../report.js';
import { concluded, inReportOrder, lensVerdict, swarmVerdict } from '../verdict.js';
import type { ReportFile } from './parse-report.js';

const WORST_FIRST: LensVerdict[] = ['fail', 'error', 'pass'];
const MISSING =
  "The base's config requires this lens, and no result for it was found. Add its job, or run that job again.";
const MIXED_RELEASES = 'The results were made by different releases of review-swarm. Use one release in every job.';
/** Stands in the verdict line for files that name no lens. No lens can have this name. */
const UNREADABLE = '(reports)';

/** One report from many. Whatever is missing or cannot be believed is an `error`. */
export function aggregateReports(files: readonly ReportFile[], expected: Expected): Report {
  const { base, head, pr, basis, required, known } = expected;
  const results = files.flatMap((file) => ('report' in file ? resultsIn(file.name, file.report, expected) : []));
  const names = new Set([...required, ...known.filter((name) => results.some((result) => result.name === name))]);
  const lenses = inReportOrder([...names].map((name) => worstOf(name, results) ?? erred(name, MISSING)));
  const problems = files.flatMap((file) => problemsOf(file, known));
  // Such a file may have held a blocker.
  if (problems.length > 0 && swarmVerdict(lenses) === 'passed') {
    lenses.push(erred(UNREADABLE, 'A result could not be used, as the notices say. Make it again, or remove it.'));
  }

  const usable = files.flatMap((file) => ('report' in file && !checkReport(file.report, expected) ? file.report : []));
  const change = usable[0]?.change ?? { base, head, pr, title: '', uncommitted: false, files: [] };
  const { verdict, line, lenses: linked } = concluded(lenses);
  const releases = new Set(usable.map((report) => report.basis?.release));
  return {
    version: REPORT_VERSION,
    verdict,
    line,
    enforced: expected.enforce,
    change: { ...change, pr: pr ?? change.pr },
    lenses: linked,
    complete: required.every((name) => usable.some((report) => report.lenses.some((lens) => lens.name === name))),
    basis: usable[0]?.basis ?? { ...basis, description: null },
    ...(expected.extended?.length ? { extends: expected.extended } : {}),
    notices: [
      ...new Set([
        ...problems,
        ...(releases.size > 1 ? [MIXED_RELEASES] : []),
        ...usable.flatMap(({ notices }) => notices),
      ]),
    ],
    // The jobs ran side by side.
    durationMs: Math.max(0, ...usable.map(({ durationMs }) => durationMs)),
  };
}

function resultsIn(name: string, report: Report, expected: Expected): LensResult[] {
  return report.lenses.map((lens) => {
    const problem = checkReport(report, expected) ?? checkVerdict(report, lens);
    return problem === null ? lens : erred(lens.name, `${name} ${problem}`);
  });
}

function problemsOf(file: ReportFile, known: readonly string[]): string[] {
  if ('problem' in file) return [`${file.name} ${file.problem}.`];
  return file.report.lenses
    .filter(({ name }) => !known.includes(name))
    .map(({ name }) => `${file.name} has a result for "${clip(name, 64)}", a lens that the base does not define.`);
}

/** Among equals, one that a model made, then the one that says more. */
function worstOf(name: string, results: readonly LensResult[]): LensResult | undefined {
  const rank = ({ verdict, model }: LensResult): number => 2 * WORST_FIRST.indexOf(verdict) + Number(model === null);
  return results
    .filter((result) => result.name === name)
    .sort((a, b) => rank(a) - rank(b) || b.findings.length - a.findings.length)[0];
}

function erred(name: string, error: string): LensResult {
  const nothing = { findings: [], fixed: [], dropped: [], probes: [], read: [], unreviewed: [], notices: [] };
  const free = { cached: false, usage: noUsage(), cost: 0, durationMs: 0 };
  return { name, verdict: 'error', model: null, error, summary: '', ...nothing, ...free };
}

/** What the results must be about. The lenses and the basis come from git and GitHub, never from a report. */
export interface Expected {
  /** The merge base. */
  base: string;
  head: string;
  pr: number | null;
  basis: Basis;
  /** Whether the settings are as they were at the merge base, so that no run for this change can have had others. */
  settingsStood: boolean;
  /** What the base's config extends, as it is now. */
  extended?: Report['extends'];
  /** The lenses of the base's config. */
  required: readonly string[];
  /** Every lens that the base defines, on or off. */
  known: readonly string[];
  enforce: boolean;
}

/** Why nothing in a report counts, in words that follow its file's name; or null. */
function checkReport(report: Report, expected: Expected): string | null {
  const { change, basis } = report;
  const differs = <Value>(a: Value | null, b: Value | null): boolean => a !== null && b !== null && a !== b;
  if (change.head !== expected.head) {
    return `is for commit ${shortSha(change.head)}, not ${shortSha(expected.head)}. Run the lens on that commit.`;
  }
  if (change.base !== expected.base) {
    return `is against the base ${shortSha(change.base)}, not ${shortSha(expected.base)}. Run the lens against that base.`;
  }
  if (differs(change.pr, expected.pr)) return `is for #${change.pr}, not #${expected.pr}. Run the lens on that one.`;
  if (!basis?.settings) return "was made with --config or a lens file, not the base's config. Run the lens without it.";
  // Another release has another digest for the same settings.
  const isComparable = basis.release === expected.basis.release;
  const moved = movedExtension(report, expected);
  if (isComparable ? basis.settings !== expected.basis.settings : !expected.settingsStood || moved) {
    return (
      moved ??
      "was made under other settings than the base's. Run the lens again, with the same base branch and release."
    );
  }
  if (differs(basis.description, expected.basis.description)) {
    return 'was made before the title or description was edited. Run the lens again.';
  }
  return null;
}

/** Says so if the run read another repository's file at another commit than its ref has now. */
function movedExtension(report: Report, { extended = [] }: Expected): string | null {
  for (const { file, commit } of extended.filter((each) => !each.file.startsWith('./'))) {
    const read = report.extends?.find((each) => each.file === file)?.commit ?? commit;
    if (read === commit) continue;
    return (
      `was made with ${file} at ${shortSha(read)}, which has since moved to ${shortSha(commit)}. ` +
      'Run the lens again. To keep this from happening, extend a tag or a commit.'
    );
  }
  return null;
}

/** Why a lens's verdict cannot be believed, in words that follow its file's name; or null. */
function checkVerdict(report: Report, { verdict, findings, error }: LensResult): string | null {
  const derived = lensVerdict(findings, error);
  if (verdict !== derived) return `says \`${verdict}\` where its findings mean \`${derived}\`. Run the lens again.`;
  const whole = swarmVerdict(report.lenses);
  if (report.verdict === whole) return null;
  return `says \`${report.verdict}\` where its lenses mean \`${whole}\`. Run the lens again.`;
}
