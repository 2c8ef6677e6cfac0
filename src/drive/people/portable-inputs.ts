import { realpathSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve } from 'node:path';
import type { Source } from '../../config/source.js';
import type { Redactor } from '../../system/redact.js';
import type { RunInputs } from '../run/run-store.js';

const leadsOut = (path: string): boolean => /^\.\.(?:[/\\]|$)/.test(path) || isAbsolute(path);

/** The inputs with secrets masked, and with paths from the repository's root in place of this machine's. */
export async function portableInputs(inputs: RunInputs, root: string, redactor: Redactor): Promise<RunInputs> {
  const { files, choices, startDir, ownPaths } = inputs;
  const inside = (path: string): string | undefined =>
    [root, realpathSync(root)].map((top) => relative(top, resolve(root, path))).find((each) => !leadsOut(each));
  const source = async ({ file, text }: Source): Promise<Source> => ({
    file: inside(file) ?? basename(file),
    text: await redactor.text(text),
  });
  const models = choices.models.map((flag) =>
    flag.replace(/^((?:[^=:]*=)?\s*command\s*:\s*)(.+)/s, (_, head: string, path: string) => {
      return head + (inside(resolve(startDir, path)) ?? path);
    }),
  );
  const vars = Object.entries(choices.vars).map(async ([name, value]) => [name, await redactor.text(value)] as const);
  return {
    ...inputs,
    files: { workflow: await source(files.workflow), policy: files.policy && (await source(files.policy)) },
    choices: { ...choices, models, vars: Object.fromEntries(await Promise.all(vars)) },
    startDir: '.',
    ownPaths: ownPaths.filter((path) => !leadsOut(path)),
  };
}

/** Portable inputs, for the clone at `root`. */
export function anchoredInputs(inputs: RunInputs, root: string): RunInputs {
  const { workflow, policy } = inputs.files;
  const anchored = (source: Source): Source => ({ ...source, file: join(root, source.file) });
  return { ...inputs, startDir: root, files: { workflow: anchored(workflow), policy: policy && anchored(policy) } };
}
