import { relative } from 'node:path';
import { describeProblem } from '../../config/index.js';
import { type ExportedFile, exportWorkflowFile } from '../../drive/index.js';
import { plainText, renderJson } from '../../report/index.js';
import { UserError, plural } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { type FileFlags, requestOf } from './flags.js';

const EXIT_CODES = { written: 0, current: 0, printed: 0, drifted: 1, missing: 1, refused: 2 };
const NEEDS_PROGRAM =
  'Its jobs run `review-swarm`. Unless the runners have it, set the Actions variable REVIEW_SWARM to a command that starts it.';

export async function exportFile(
  flags: FileFlags & { out?: string; check?: boolean; app?: boolean; enterpriseServer?: boolean },
  invocation: Invocation,
): Promise<number> {
  const { startDir, stdout, stderr } = invocation;
  const { out, check, app, enterpriseServer } = flags;
  if (check && out === '-') throw new UserError('--check compares with a file. Give --out its path.');
  const exported = await exportWorkflowFile({ ...requestOf(flags), out, check, app, enterpriseServer }, invocation);
  const { status, path, problems, notices, text } = exported;
  const said = [...notices, ...describe(exported, startDir)].map((line) => `${plainText(line)}\n`).join('');
  if (flags.format === 'json') stdout.write(renderJson({ version: 1, status, path, problems, notices, text }));
  else if (status === 'printed') {
    stderr.write(said);
    stdout.write(text ?? '');
  } else stdout.write(said);
  return EXIT_CODES[status];
}

function describe({ status, path, source, problems }: ExportedFile, startDir: string): string[] {
  const shown = path && relative(startDir, path);
  const cure = 'Run this again without --check, and commit the file.';
  return {
    written: [`Wrote ${shown}.`, NEEDS_PROGRAM],
    current: [`${shown} is up to date.`],
    printed: [],
    drifted: [`${shown} is not what ${source} exports to. ${cure}`],
    missing: [`${shown} does not exist. ${cure}`],
    refused: [...problems.map(describeProblem), `${plural(problems.length, 'problem')}, so nothing was exported.`],
  }[status];
}
