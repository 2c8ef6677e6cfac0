import { prepareOnly } from '../../drive/run/prepare-only.js';
import { renderJson } from '../../report/render-json.js';
import { plainText } from '../../report/sanitise.js';
import type { Invocation } from '../invocation.js';
import { type FileFlags, RUN_EXIT_CODES, readInputs, withProject } from './with-project.js';

export async function prepare(flags: FileFlags, invocation: Invocation): Promise<number> {
  const prepared = await withProject(invocation, async (project) =>
    prepareOnly(project, await readInputs(flags, invocation, project.root)),
  );
  const { preparations, isolation, reason } = prepared;
  const done =
    preparations.length > 0
      ? `Prepared, with isolation: ${isolation}: ${preparations.join(', ')}.`
      : 'The file has nothing to prepare.';
  invocation.stdout.write(flags.format === 'json' ? renderJson(prepared) : `${plainText(reason ?? done)}\n`);
  return RUN_EXIT_CODES[prepared.status];
}
