import { resolve } from 'node:path';
import type { Shell } from '../sandbox/sandbox.js';
import { fillText } from '../workflow/templates.js';
import type { Preparation } from '../workflow/workflow.js';
import { expandVariables, variablesIn } from './expand-variables.js';
import type { PrepareContext } from './prepare-context.js';

/** A preparation, with the paths of one sandbox filled in. */
export interface Planned {
  preparation: Preparation;
  /** With what the preparations before it export. */
  shell: Shell;
  products: { written: string; path: string }[];
}

/** `shell` in the result has every export. */
export async function planPreparations(
  { workflow, values, setting }: PrepareContext,
  bare: Shell,
  names: readonly string[],
  signal: AbortSignal,
): Promise<{ planned: Planned[]; shell: Shell }> {
  const known = new Map(Object.entries({ ...setting.variables, BUILD_DIR: bare.buildDir, PWD: bare.workspace }));
  const expand = async (text: string): Promise<string> => {
    for (const name of variablesIn(text).filter((each) => !known.has(each))) {
      // Such as PATH and HOME, which only the sandbox knows.
      known.set(name, (await bare.exec(['printenv', name], { signal })).stdout.replace(/\n$/, ''));
    }
    return fillText(expandVariables(text, known), values);
  };

  const planned: Planned[] = [];
  const exported: Record<string, string> = {};
  for (const preparation of workflow.prepare.filter(({ name }) => names.includes(name))) {
    const shell = withVariables(bare, { ...exported });
    for (const [name, text] of Object.entries(preparation.exports))
      known.set(name, (exported[name] = await expand(text)));
    const products = [];
    for (const written of preparation.produces) {
      products.push({ written, path: resolve(bare.workspace, await expand(written)) });
    }
    planned.push({ preparation, shell, products });
  }
  return { planned, shell: withVariables(bare, exported) };
}

function withVariables(shell: Shell, env: Readonly<Record<string, string>>): Shell {
  const { workspace, buildDir, scratchDir } = shell;
  return {
    workspace,
    buildDir,
    scratchDir,
    exec: (argv, options) => shell.exec(argv, { ...options, env: { ...env, ...options.env } }),
  };
}
