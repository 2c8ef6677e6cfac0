import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { type DriveProject, type ProjectOptions, openProject } from '../../drive/run/open-project.js';
import type { RunInputs } from '../../drive/run/run-store.js';
import { readWorkflowFiles } from '../../drive/workflow/read-workflow-files.js';
import { renderRun } from '../../report/drive/render-run.js';
import type { RunReport, RunStatus } from '../../report/drive/run-report.js';
import { createRunView } from '../../report/drive/run-view.js';
import { renderJson } from '../../report/render-json.js';
import { terminalStyle } from '../../report/terminal-style.js';
import { UserError } from '../../system/errors.js';
import { packagePath } from '../../system/package-path.js';
import { unknownName } from '../../system/unknown-name.js';
import type { Invocation } from '../invocation.js';

export interface DriveFlags {
  format: 'text' | 'json' | 'html';
  announce?: boolean;
}

export interface FileFlags extends DriveFlags {
  file: string;
  workflow?: string;
  var?: Record<string, string>;
  model?: string[];
  deliver?: boolean;
}

export const RUN_EXIT_CODES: Record<RunStatus, number> = {
  completed: 0,
  failed: 1,
  running: 2,
  parked: 75,
  interrupted: 130,
};

/** Shows progress on standard error while `use` works. */
export async function withProject<Result>(
  invocation: Invocation,
  use: (project: DriveProject) => Promise<Result>,
  { requireModel = false, ...options }: { requireModel?: boolean } & ProjectOptions = {},
): Promise<Result> {
  const { cwd, env, signal, stderr } = invocation;
  const view = createRunView(stderr, env);
  const planReview: DriveProject['planReview'] = async (request) =>
    (await import('../plan-review.js')).planReview({ ...request, cwd, env, requireModel, onProgress: () => undefined });
  try {
    return await use(await openProject(cwd, { env, signal, onProgress: view.update, planReview, ...options }));
  } finally {
    view.stop();
  }
}

/** The file is looked for from where the command was typed, and then in the repository that `-C` names. */
export async function readInputs(flags: FileFlags, { cwd, startDir }: Invocation, root: string): Promise<RunInputs> {
  const file = flags.file.replace(/^shipped:([\w-]+)$/, (_, name: string) => shippedWorkflow(name));
  const path = [startDir, cwd].map((dir) => resolve(dir, file)).find(existsSync) ?? resolve(startDir, file);
  const choices = { workflow: flags.workflow ?? null, vars: flags.var ?? {}, models: flags.model ?? [] };
  const files = await readWorkflowFiles(path, root);
  const real = [files.workflow, files.policy].flatMap((source) =>
    source ? [source.file, realpathSync(source.file)] : [],
  );
  const ownPaths = [...new Set(real.map((file) => relative(realpathSync(root), file)))];
  return { files, choices, startDir, ownPaths, deliver: flags.deliver ?? true };
}

function shippedWorkflow(name: string): string {
  const known = readdirSync(packagePath('workflows')).map((file) => file.replace(/\.yaml$/, ''));
  if (!known.includes(name)) throw new UserError(unknownName('shipped workflow', name, known));
  return packagePath('workflows', `${name}.yaml`);
}

/** Does the work, prints the run as it then stands, and returns the exit code. */
export async function printRun(
  flags: DriveFlags,
  invocation: Invocation,
  work: (project: DriveProject) => Promise<RunReport>,
): Promise<number> {
  const { stdout, env } = invocation;
  const use = async (project: DriveProject) => ({ report: await work(project), runs: project.runs });
  const { report, runs } = await withProject(invocation, use, { announce: flags.announce });
  if (flags.format === 'html') stdout.write(await (await import('./run-page.js')).runPage(report, runs));
  else stdout.write(flags.format === 'json' ? renderJson(report) : renderRun(report, terminalStyle(stdout, env)));
  return RUN_EXIT_CODES[report.status];
}
