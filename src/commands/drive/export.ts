import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, relative, resolve, sep } from 'node:path';
import { type Source, describeProblem } from '../../config/source.js';
import { exportWorkflow } from '../../drive/export/export-workflow.js';
import { HEADER } from '../../drive/export/render-actions.js';
import { findClone } from '../../git/find-clone.js';
import { renderJson } from '../../report/render-json.js';
import { plainText } from '../../report/sanitise.js';
import { UserError, codeOf, messageOf } from '../../system/errors.js';
import { plural } from '../../system/words.js';
import { writeAtomic } from '../../system/write-atomic.js';
import type { Invocation } from '../invocation.js';
import { type FileFlags, readInputs } from './with-project.js';

const EXIT_CODES = { written: 0, current: 0, printed: 0, drifted: 1, missing: 1, refused: 2 };
const NEEDS_PROGRAM =
  'Its jobs run `review-swarm`. Unless the runners have it, set the Actions variable REVIEW_SWARM to a command that starts it.';

/** `drive export`. It needs no key or tool that the workflow uses. */
export async function exportFile(
  flags: FileFlags & { out?: string; check?: boolean },
  invocation: Invocation,
): Promise<number> {
  const { cwd, startDir, env, signal, stdout, stderr } = invocation;
  if (flags.check && flags.out === '-') throw new UserError('--check compares with a file. Give --out its path.');
  const root = (await findClone(cwd, env, signal))?.workTree ?? cwd;
  const { files, choices } = await readInputs(flags, invocation, root);
  const fromRoot = ({ file, text }: Source): Source => ({
    file: relative(realpathSync(root), realpathSync(file)).replaceAll(sep, '/'),
    text,
  });
  const sources = { workflow: fromRoot(files.workflow), policy: files.policy && fromRoot(files.policy) };
  const { actions, problems, notices } = exportWorkflow(sources, choices);

  function end(status: keyof typeof EXIT_CODES, path: string | null, lines: string[]): number {
    const said = [...notices, ...lines].map((line) => `${plainText(line)}\n`).join('');
    if (flags.format === 'json') {
      stdout.write(renderJson({ version: 1, status, path, problems, notices, text: actions?.text ?? null }));
    } else if (status === 'printed') {
      stderr.write(said);
      stdout.write(actions?.text ?? '');
    } else stdout.write(said);
    return EXIT_CODES[status];
  }

  if (actions === null) {
    const count = `${plural(problems.length, 'problem')}, so nothing was exported.`;
    return end('refused', null, [...problems.map(describeProblem), count]);
  }
  if (flags.out === '-') return end('printed', null, []);
  const usual = join(root, '.github', 'workflows', `${actions.name.replace(/[^\w-]+/g, '-')}.yml`);
  const path = flags.out === undefined ? usual : resolve(startDir, flags.out);
  const shown = relative(startDir, path);
  const before = await readIfThere(path);
  if (flags.check) {
    const cure = 'Run this again without --check, and commit the file.';
    if (before === null) return end('missing', path, [`${shown} does not exist. ${cure}`]);
    if (before === actions.text) return end('current', path, [`${shown} is up to date.`]);
    return end('drifted', path, [`${shown} is not what ${sources.workflow.file} exports to. ${cure}`]);
  }
  if (before && !before.startsWith(HEADER)) {
    throw new UserError(`${shown} exists, and is not an export. Remove it, or name another file with --out.`);
  }
  await writeAtomic(path, actions.text);
  return end('written', path, [`Wrote ${shown}.`, NEEDS_PROGRAM]);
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
