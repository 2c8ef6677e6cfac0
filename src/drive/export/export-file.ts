import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, relative, resolve, sep } from 'node:path';
import type { Problem, Source } from '../../config/index.js';
import { UserError, apiUrl, codeOf, messageOf, writeAtomic } from '../../system/index.js';
import { outputProblems } from '../workflow/check-outputs.js';
import {
  type WorkflowRequest,
  type WorkingFolder,
  findRoot,
  readInputs,
  shippedName,
} from '../workflow/read-inputs.js';
import { exportWorkflow } from './export-workflow.js';
import { type ExportTarget, HEADER } from './render-actions.js';

interface ExportRequest extends WorkflowRequest, ExportTarget {
  /** Where to write it, or `-` for nowhere. By default, `.github/workflows/NAME.yml`. */
  out?: string;
  /** Write nothing, and compare it with the file that is there. */
  check?: boolean;
}

export interface ExportedFile {
  status: 'written' | 'current' | 'printed' | 'drifted' | 'missing' | 'refused';
  /** Null if it was refused or is only to be printed. */
  path: string | null;
  /** The workflow file, from the repository's root. */
  source: string;
  problems: Problem[];
  notices: string[];
  /** Null if it was refused. */
  text: string | null;
}

/** `drive export`. It needs no key or tool that the workflow uses, and never replaces a file that is not an export. */
export async function exportWorkflowFile(request: ExportRequest, folder: WorkingFolder): Promise<ExportedFile> {
  const root = await findRoot(folder);
  const { files, choices } = await readInputs(request, { ...folder, root });
  const fromRoot = ({ file, text }: Source): Source => ({
    file: relative(realpathSync(root), realpathSync(file)).replaceAll(sep, '/'),
    text,
  });
  // A job has the shipped files too, wherever they lie here.
  const named = (source: Source): Source => ({ ...source, file: shippedName(source.file) ?? fromRoot(source).file });
  const sources = {
    workflow: fromRoot(files.workflow),
    extended: files.extended?.map(named),
    policy: files.policy && named(files.policy),
  };
  const made = exportWorkflow(sources, choices, request);
  const problems = [...made.problems, ...(await outputProblems(sources, choices))];
  const { actions, notices } = problems.length > 0 ? { ...made, actions: null } : made;
  if (!request.enterpriseServer && apiUrl(folder.env).endsWith('/api/v3'))
    notices.push('Your GitHub is an Enterprise Server, where this export cannot run. Add --enterprise-server.');
  const exported = { source: sources.workflow.file, problems, notices, text: actions?.text ?? null };
  if (actions === null) return { ...exported, status: 'refused', path: null };
  if (request.out === '-') return { ...exported, status: 'printed', path: null };

  const usual = join(root, '.github', 'workflows', `${actions.name.replace(/[^\w-]+/g, '-')}.yml`);
  const path = request.out === undefined ? usual : resolve(folder.startDir, request.out);
  const before = await readIfThere(path);
  if (request.check) {
    return { ...exported, path, status: before === null ? 'missing' : before === actions.text ? 'current' : 'drifted' };
  }
  if (before && !before.startsWith(HEADER)) {
    const shown = relative(folder.startDir, path);
    throw new UserError(`${shown} exists, and is not an export. Remove it, or name another file with --out.`);
  }
  await writeAtomic(path, actions.text);
  return { ...exported, status: 'written', path };
}

/** A checkout may have changed the line endings. */
async function readIfThere(path: string): Promise<string | null> {
  try {
    return (await readFile(path, 'utf8')).replaceAll('\r\n', '\n');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}. Name another file with --out.`);
  }
}
