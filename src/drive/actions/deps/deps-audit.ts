import { existsSync } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { convert, expected, number } from '../../../config/parsing.js';
import { StepFailure } from '../../../sandbox/index.js';
import { decode, mebibytes } from '../../../system/index.js';
import { type ActionContext, BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { withFile } from '../fs/workspace-files.js';
import {
  argument,
  integerParameter,
  optional,
  pathParameter,
  pathProblem,
  textParameter,
  withDefault,
} from '../parameters.js';
import { describePlan } from './describe-plan.js';
import { type NpmProject, npm, npmFailure, openNpmProject, publishedVersions } from './npm-project.js';
import { planFixes } from './plan-fixes.js';
import { type ScanReport, checkScanEnded, readReport } from './read-report.js';

export const MAX_REPORT_BYTES = 64 * 1024 * 1024;

// A variable that nobody has set arrives as empty text.
const reportField = convert(argument, (path) => path.trim() || null);
const exitCodeField = convert(
  argument.check(({ value, issues }) => {
    if (!/^\s*\d{0,10}\s*$/.test(value))
      issues.push({ code: 'custom', message: expected('an exit code, such as 0', value), input: value });
  }),
  (code) => (code.trim() === '' ? null : Number(code)),
);
const limitField = number(
  'a whole number from 1 to 30',
  (value) => Number.isInteger(value) && value >= 1 && value <= 30,
);

export const depsAudit: Action = defineAction({
  type: 'deps.audit',
  description:
    'Reads a report of npm audit or OSV-Scanner. Gives the bumps that fix it, and the findings that are left.',
  traits: { breadth: BREADTH.clones },
  parameters: {
    report: optional(textParameter("The report's JSON file. With none, `npm audit` is run", reportField)),
    exit_code: optional(
      textParameter("The scanner's exit code. A report of OSV-Scanner with no finding needs it", exitCodeField),
    ),
    folder: withDefault(pathParameter("The lock file's folder"), '.'),
    limit: withDefault(
      integerParameter('The most packages to bump, up to 30. The most severe come first', limitField),
      10,
    ),
  },
  limits: {},
  async run({ report, exit_code: exitCode, folder, limit }, _, context) {
    const project = await openNpmProject(folder, context);
    const { scanner, advisories } =
      report === null ? await scan(project, folder, context) : await readScan(report, exitCode, context);
    const plan = await planFixes(advisories, {
      project,
      locate: (source) => locate(source, context.shell.workspace),
      versionsOf: (name) => publishedVersions(name, folder, context),
    });
    const { text, json } = describePlan(plan, limit, scanner);
    context.log(`${text}\n`);
    return { output: JSON.stringify(json) };
  },
});

async function scan(
  project: NpmProject | { reason: string },
  folder: string,
  context: ActionContext,
): Promise<ScanReport> {
  if ('reason' in project) throw new StepFailure(`npm audit cannot scan this project. ${project.reason}`);
  // Offline, npm asks nobody, and reports that all is well.
  const result = await npm(['audit', '--json', '--package-lock-only', '--offline=false'], folder, context);
  // It exits with 1 both when it finds something and when it fails.
  if (result.stdout.trim() === '') throw npmFailure('npm audit gave no report', result);
  return readReport(result.stdout, 'The output of npm audit');
}

async function readScan(path: string, exitCode: number | null, context: ActionContext): Promise<ScanReport> {
  const report = readReport(await readGiven(path, context), path);
  checkScanEnded(report, exitCode, path);
  return report;
}

/** The user's own file, which need not be committed, or else one in the workspace. */
async function readGiven(path: string, { shell, userFolders = [] }: ActionContext): Promise<string> {
  const read = async (file: FileHandle): Promise<string> => {
    if ((await file.stat()).size <= MAX_REPORT_BYTES) return decode(await file.readFile()).text;
    throw new StepFailure(`${path} is over the limit of ${mebibytes(MAX_REPORT_BYTES)}. Scan one lock file at a time.`);
  };
  for (const own of userFolders.map((folder) => resolve(folder, path))) {
    if (!(await stat(own).catch(() => null))?.isFile()) continue;
    const file = await open(own);
    return read(file).finally(() => file.close());
  }
  if (pathProblem(path) === null) return withFile(shell.workspace, path, 'read', read);
  throw new StepFailure(`There is no file ${path}. Check the path.`);
}

/** The longest end of the path that is a file of the workspace. The scanner may have run in any folder. */
function locate(source: string, workspace: string): string | undefined {
  const parts = source.split(/[\\/]/).filter((part) => part !== '' && part !== '.');
  return parts
    .map((_, i) => parts.slice(i).join('/'))
    .find((path) => pathProblem(path) === null && existsSync(join(workspace, path)));
}
