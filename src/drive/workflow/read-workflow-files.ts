import { constants } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { readStandIn } from '../../config/read-sources.js';
import { type Source, describeProblem } from '../../config/source.js';
import { UserError, codeOf, messageOf } from '../../system/errors.js';
import { plural, withCommas } from '../../system/words.js';
import { YamlNode } from './schema/entry.js';
import type { WorkflowFiles } from './workflow.js';

/** In all the workflows of a file. */
export const MAX_STEPS = 2000;

/** A policy file that is nowhere is left null, for the check to report on the line that names it. */
export async function readWorkflowFiles(path: string, repoRoot: string): Promise<WorkflowFiles> {
  const workflow = await read(path, 'workflow');
  const at = YamlNode.open(workflow, []);
  if (at) refuseTooManySteps(path, at);
  const named = at?.get('policy').value;
  if (typeof named !== 'string') return { workflow, policy: null };
  const policy = named.trim();
  for (const file of isAbsolute(policy) ? [policy] : [join(dirname(path), policy), join(repoRoot, policy)]) {
    if ((await stat(file).catch(() => null))?.isFile()) return { workflow, policy: await read(file, 'policy') };
  }
  return { workflow, policy: null };
}

/** Before the checks, some of which compare every step with every other. */
function refuseTooManySteps(file: string, at: YamlNode): void {
  const workflows = at.get('workflows').items();
  const steps = workflows.reduce((sum, workflow) => sum + workflow.get('steps').items().length, 0);
  if (steps <= MAX_STEPS) return;
  throw new UserError(
    `${file}: It has ${plural(steps, 'step')}, and the limit is ${withCommas(MAX_STEPS)}. Split the file, or join commands in a script.`,
  );
}

async function read(file: string, kind: string): Promise<Source> {
  const cause = await access(file, constants.R_OK).then(
    async () => ((await stat(file)).isDirectory() ? 'it is a folder' : null),
    (error: unknown) => (codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error)),
  );
  if (cause) throw new UserError(`Cannot read the ${kind} ${file}: ${cause}. Give the path of a YAML file.`);
  const { value, problems } = await readStandIn(file);
  if (value === null) throw new UserError(problems.map(describeProblem).join('\n'));
  return value;
}
